"""Which sessions are hidden: by a rule, or because they were forked from one that is."""

from collections.abc import Iterable
from functools import cache

from readback.privacy.hiding import Parent, Rules
from readback.transcripts.events import Identity


class Lineage:
    def __init__(
        self, rules: Rules, identities: Iterable[Identity], also: Iterable[str] = ()
    ) -> None:
        """`also` names sessions that are hidden for where their files lie."""
        self.hidden = {*rules.sessions, *also}
        self.hides_folder = cache(rules.hides_folder)
        self._rules = rules
        self._openings: set[int] = set()
        self._known = [
            *identities,
            *(Identity(name, "", [*was.folders], [], was.opening) for name, was in rules.parents),
        ]
        while any(rules) and sum(map(self._judge, self._known)):
            pass

    def learn(self, identity: Identity) -> None:
        self._known.append(identity)
        self._judge(identity)

    def new_parents(self) -> dict[str, Parent]:
        """The hidden sessions that have forks, and are not yet remembered."""
        hidden = [identity for identity in self._known if identity.session in self.hidden]
        named = {parent for identity in hidden for parent in identity.forked_from}
        opened_by: dict[int, set[str]] = {}
        for identity in hidden:
            opened_by.setdefault(identity.first_key, set()).add(identity.session)
        remembered = dict(self._rules.parents)
        return {
            i.session: Parent((i.project, *i.folders), 0 if i.forked_from else i.first_key)
            for i in hidden
            if i.project
            and i.session not in remembered
            and (i.session in named or (i.first_key and len(opened_by[i.first_key]) > 1))
        }

    def _judge(self, identity: Identity) -> bool:
        """True if that hid something new."""
        hidden, openings, session = self.hidden, self._openings, identity.session
        before = len(hidden) + len(openings)
        if session and (
            identity.first_key in openings
            or not hidden.isdisjoint(identity.forked_from)
            or any(map(self.hides_folder, filter(None, (identity.project, *identity.folders))))
        ):
            hidden.add(session)
        # Older clients do not mark a fork, but it opens with its parent's first record.
        if session in hidden and identity.first_key and not identity.forked_from:
            openings.add(identity.first_key)
        return len(hidden) + len(openings) > before
