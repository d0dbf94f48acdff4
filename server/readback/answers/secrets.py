"""Which credentials lie in the transcripts, and so need rotating. For the owner alone."""

from readback import catalog
from readback.errors import ReadbackError
from readback.history.credentials import Credential, credentials
from readback.history.lookup import resolve
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.session import place
from readback.periods import day, stamp
from readback.text import count, headed, joined

_ADVICE = (
    "readback masks these, but Claude Code's transcripts hold them as they are, and they were "
    "sent to the model. Rotate those that are real."
)
_LIMITS = "Hidden and expired sessions are not listed, nor is a secret that no rule recognises."


class SecretItem(Item):
    """`project` and `session` are where it first came up."""

    kind: str
    label: str
    project: str
    session: str
    first: str
    last: str
    times: int
    sessions: list[str]

    def sources(self) -> list[str]:
        return self.sessions

    def line(self) -> str:
        days = " to ".join(dict.fromkeys((day(self.first), day(self.last))))
        spread = f" in {len(self.sessions):,} sessions" if self.sessions[1:] else ""
        what = f"{self.label} ({self.kind})" if self.label not in ("", self.kind) else self.kind
        often = count(self.times, "time") + spread
        return joined("  ", place(self.project), self.session[:8], days, f"{what}, {often}")


def answer(history: History, query: catalog.SecretsQuery) -> Answer:
    if not history.caller.owner:
        raise ReadbackError(
            "This list is for the user alone. They can type /readback:secrets, or run "
            "`readback secrets` in a terminal of their own."
        )
    scope, page = resolve(history, query), query.page(budgeted=False, default=200)
    found = credentials(history, scope)
    items = [_item(history, credential) for credential in found[page]]
    headline = headed(scope.label, f"{count(len(found), 'credential')} in the transcripts")
    notes = [_ADVICE, _LIMITS] if found else [_LIMITS]
    return Answer(headline, items, len(found), notes, page.start)


def _item(history: History, credential: Credential) -> SecretItem:
    kind, label, sessions, first, last, times = credential
    session = history.sessions.by_id(sessions[0])
    project = session.project if session else ""
    return SecretItem(kind, label, project, sessions[0], stamp(first), stamp(last), times, sessions)
