"""Forgetting: the list is written first, so whatever happens next, the sessions stay hidden."""

import re
from contextlib import closing

from msgspec.structs import replace

from readback.archive import folder, ledger
from readback.errors import NotFoundError, ReadbackError
from readback.gate.gate import Gate
from readback.history.session_queries import SessionQueries
from readback.index import database
from readback.index.emptying import empty
from readback.index.hidden import Lineage, Rules
from readback.index.refresh import Index, Need
from readback.index.sources import Scan, source_of
from readback.model.session import Identity
from readback.paths import absolute, comparable, loosely, name_of
from readback.places import Places
from readback.privacy import hiding, switch
from readback.transcripts.layout import slug
from readback.transcripts.repositories import project_of


def forget(places: Places, session: str = "", project: str = "") -> list[str]:
    """With neither a session nor a project, all. Works while readback is off, too."""
    gone = None
    with closing(Gate(places, "cli")) as gate:
        with gate.discarding_a_corrupt_index():
            gone = _forget(gate.index(), session.strip(), project.strip())
        if gone is None:
            gone = _forget(gate.index(), session.strip(), project.strip())
        kept = None if switch.is_off(places) else gate.index().path
    # Other stores' indexes may hold a pulled copy. They are caches.
    for path in (places.home / "index").glob("*/*.db"):
        if path != kept:
            database.discard(path)
            if path.exists() and not empty(path):
                raise ReadbackError(
                    f"The sessions are forgotten, but {path} is in use and may hold their text. "
                    "Close Claude and delete it."
                )
    return sorted(name for name in gone if not name.startswith("note-")) or sorted(gone)


def _forget(index: Index, session: str, project: str) -> set[str]:
    places, scan = index.places, index.scan()
    own = dict(ledger.everywhere(places)).get(ledger.folder_of(places), ledger.Ledger())
    with index.snapshot(scan, Need(background=False)):
        # Hidden sessions, and those left only at the sync target, can be forgotten as well.
        identities = _trusted(index)
        identities += [entry.identity for entry in own.pushed.values()]
        everyone = {i.session for i in identities} | {source_of(p).session for p in scan.files}
        everyone = (everyone | folder.bundled(places) | own.sessions()) - {""}
        if session:
            chosen = {_one_session(index, everyone, session)}
        else:
            chosen = _of_project(scan, identities, project) if project else everyone
        # An unmarked fork's original shares its text, so that is hidden. But it is not deleted.
        traced = [
            replace(i, first_key=0) if i.session in chosen and _is_copy(index, i) else i
            for i in identities
        ]
    # A fork's bundle holds its parent's text, so the fork goes as well.
    gone = Lineage(Rules(frozenset(chosen)), traced).hidden
    hiding.forget(places, gone)
    folder.delete_bundles(places, gone)
    folder.mark_for_withdrawal(places, gone, index.settings.sync.machine)
    if not switch.is_off(places):
        index.complete(index.scan())
        # Another process may have been writing one, and this has waited for it.
        folder.delete_bundles(places, gone)
    return gone


def _trusted(index: Index) -> list[Identity]:
    """What another machine says of a session does not count if this one has it too."""
    pulled = {path for path in index.files if source_of(path).kind == "pulled"}
    local = {entry.identity.session for path, entry in index.files.items() if path not in pulled}
    return [
        entry.identity
        for path, entry in index.files.items()
        if path not in pulled or entry.identity.session not in local
    ]


def _is_copy(index: Index, identity: Identity) -> bool:
    owner = SessionQueries(index.db).owner_of_key(identity.first_key)
    return bool(owner) and owner != identity.session and not identity.forked_from


def _one_session(index: Index, everyone: set[str], typed: str) -> str:
    """Forgetting cannot be undone, so one word from a title is not enough."""
    rows = SessionQueries(index.db).titles().items()
    words = re.compile(rf"(?<!\w){re.escape(typed)}(?!\w)", re.IGNORECASE)
    named = (
        [name for name in everyone if name == typed]
        or [name for name in everyone if len(typed) > 3 and name.startswith(typed.lower())]
        or [name for name, title in rows if title.casefold() == typed.casefold() != "all"]
        or [name for name, title in rows if " " in typed and words.search(title)]
    )
    if len(named) != 1:
        raise NotFoundError(
            f"{len(named)} sessions match '{typed}', so nothing was forgotten. Give one id from "
            "`readback sessions`, or use --project P or --all."
        )
    return named[0]


def _of_project(scan: Scan, identities: list[Identity], typed: str) -> set[str]:
    known = {p for one in identities for p in (one.project, *one.other_projects) if p}
    projects = (
        {p for p in known if comparable(p) == comparable(typed)}
        or {p for p in known if loosely(name_of(p)) == loosely(typed)}
        or {
            p
            for p in known
            if typed.startswith((".", "~", "/")) and p == project_of(absolute(typed))
        }
    )
    if len(set(map(comparable, projects))) != 1:
        choices = ", ".join(sorted(projects)) or "`readback projects` shows them"
        raise NotFoundError(
            f"{len(projects)} projects are named '{typed}'. Give one path: {choices}."
        )
    root = comparable(min(projects))
    placed = {identity.session for identity in identities if identity.project}
    unread = (s for s in map(source_of, scan.files) if s.session and s.session not in placed)
    chosen = {
        i.session for i in identities if root in map(comparable, (i.project, *i.other_projects))
    }
    return chosen | {
        source.session for source in unread if slug(source.folder) in map(slug, projects)
    }
