"""What a sync command did, or would do."""

from typing import Literal

from msgspec import Struct

from readback.answers.answer import count

Action = Literal["push", "re-encrypt", "withdraw", "pull", "remove", "skip"]
_Words = dict[Action, str]
_PUSH: _Words = {
    "push": "Pushed",
    "re-encrypt": "re-encrypted",
    "withdraw": "withdrew",
    "skip": "skipped",
}
_PLAN: _Words = {action: action for action in _PUSH} | {"push": "Would push"}
_PULL: _Words = {"pull": "Pulled", "remove": "removed", "skip": "skipped"}


class Step(Struct):
    action: Action
    session: str
    """Empty when a whole prefix is skipped."""
    about: str = ""
    bytes: int = 0

    def line(self) -> str:
        return "  " + "  ".join(filter(None, (self.action, self.session[:8], self.about)))


class Report(Struct):
    steps: list[Step] = []
    notes: list[str] = []

    def count(self, action: Action) -> int:
        return sum(step.action == action for step in self.steps)

    def headline(self, command: str, *, dry_run: bool) -> str:
        words = _PULL if command == "pull" else _PLAN if dry_run else _PUSH
        first, *others = words
        size = sum(step.bytes for step in self.steps)
        parts = [f"{words[first]} {count(self.count(first), 'session')}"]
        parts += [f"{words[a]} {self.count(a):,}" for a in others if self.count(a)]
        return ", ".join(parts) + (f" ({size / 1000:,.1f} kB)." if size else ".")
