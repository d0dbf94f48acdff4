"""A task: one request of the person's, and all that followed from it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import log2
from typing import NamedTuple, Self, TypeVar

from msgspec.structs import replace

from readback.language import asks
from readback.language.asking import closing_question
from readback.language.gists import gist, reports_a_change, says_something
from readback.language.prompts import plan_title
from readback.matching import compiled
from readback.model import events
from readback.model.events import Change, Commit, Event, Plan, Reply, ToolUse, Trigger
from readback.paths import name_of
from readback.periods import Period
from readback.text import clip, count, joined

E = TypeVar("E", bound=Event)


class Lines(NamedTuple):
    added: int = 0
    removed: int = 0


class Output:
    """The files, commits and pull requests that some events left behind."""

    def __init__(self, happened: Iterable[Event]) -> None:
        self.files: dict[str, Lines] = {}
        self.commits: list[Commit] = []
        self.pull_requests: list[str] = []
        for event in happened:
            if type(event) is Change and event.outcome == "ok":
                added, removed = self.files.get(event.path, (0, 0))
                self.files[event.path] = Lines(added + event.added, removed + event.removed)
            elif type(event) is Commit:
                old = self.commits.pop() if event.amends and self.commits else event
                self.commits.append(replace(event, text=event.text or old.text, amends=old.amends))
            elif type(event) is events.PullRequest and event.text not in self.pull_requests:
                self.pull_requests.append(event.text)
        self.added = sum(lines.added for lines in self.files.values())
        self.removed = sum(lines.removed for lines in self.files.values())

    def commit_lines(self) -> list[str]:
        return [joined(" ", commit.sha, commit.text) or "(a commit)" for commit in self.commits]

    def names(self) -> str:
        """Of the files that changed most."""
        ranked = sorted(self.files, key=lambda path: -sum(self.files[path]))
        return ", ".join(dict.fromkeys(map(name_of, ranked[:3]))) + (", …" if ranked[3:] else "")

    def tally(self) -> str:
        lines = f" (+{self.added} -{self.removed})" if self.added or self.removed else ""
        return joined(
            ", ",
            self.files and count(len(self.files), "file") + lines,
            self.commits and count(len(self.commits), "commit"),
            *(f"PR #{clip(url.rpartition('/')[2], 12)}" for url in self.pull_requests[:5]),
        )


class Turn:
    """What set the assistant to work, and all that happened until the next such thing."""

    def __init__(self, opener: Event, happened: list[Event], proposal: str = "") -> None:
        self.opener = opener
        self.happened = happened
        self.proposal = proposal
        """What the person said yes to with it."""

    @property
    def is_persons(self) -> bool:
        return not isinstance(self.opener, Trigger)

    @property
    def is_timers(self) -> bool:
        return isinstance(self.opener, Trigger) and self.opener.sender == "timer"

    @cached_property
    def output(self) -> Output:
        return Output(self.happened)

    @cached_property
    def closing(self) -> Reply | None:
        """The reply that ends it. One that ends on a colon only leads up to a call."""
        for event in reversed(self.happened):
            if event.agent != self.opener.agent or getattr(event, "by_user", False):
                continue
            if isinstance(event, Reply):
                return None if event.text.endswith(":") else event
            if isinstance(event, ToolUse | events.Notice | events.Feedback | events.Choice):
                return None
        return None

    @cached_property
    def question(self) -> str:
        """The one on which it ends."""
        return closing_question(self.closing.text) if self.closing else ""

    @cached_property
    def weight(self) -> float:
        output = self.output
        calls = sum(isinstance(event, ToolUse) for event in self.happened)
        size = len(output.files) ** 0.5 + log2(1 + (output.added + output.removed) / 10)
        report = min(len(self.closing.text) / 2_000, 1) if self.closing else 0
        return float(size + log2(1 + calls) + report)


class Task:
    def __init__(self, turn: Turn) -> None:
        self.opener = turn.opener
        self.turns = [turn]

    def within(self, period: Period) -> Self | None:
        """The part of it that falls in a period."""
        part = type(self)(self.turns[0])
        part.opener, part.turns = self.opener, []
        for turn in self.turns:
            inside = [e for e in turn.happened if period.start <= e.time < period.end]
            if len(inside) == len(turn.happened) and period.start <= turn.opener.time < period.end:
                part.turns.append(turn)
            elif inside or period.start <= turn.opener.time < period.end:
                part.turns.append(Turn(turn.opener, inside, turn.proposal))
        return part if part.turns else None

    def pieces(self) -> list[Self]:
        """One request can grow into several pieces of work, each agreed or reported in turn."""
        pieces: list[Self] = []
        has_changes = False
        for turn in self.turns:
            says_more = turn.proposal or (turn.is_persons and asks.word_count(turn.opener.text) > 8)
            if not pieces or (has_changes and says_more and turn.output.files):
                pieces.append(type(self)(turn))
            else:
                pieces[-1].turns.append(turn)
            has_changes = has_changes or bool(turn.output.files)
        pieces[0].opener = self.opener
        return pieces if pieces[1:] else [self]

    @property
    def proposal(self) -> str:
        return next(
            (turn.proposal for turn in self.turns if turn.proposal and turn.output.files), ""
        )

    def each(self, kind: type[E]) -> Iterator[E]:
        return (event for turn in self.turns for event in turn.happened if isinstance(event, kind))

    @cached_property
    def output(self) -> Output:
        return Output(event for turn in self.turns for event in turn.happened)

    @cached_property
    def request(self) -> str:
        asked = words_of(self.opener)
        if self.opener is self.turns[0].opener and self.turns[0].proposal:
            return self.turns[0].proposal
        if (plan := self.plan) and asks.word_count(asked) < 12 and plan != asked:
            return f"{asked}: {plan}"
        return f'{asked} Then yes to: "{self.proposal}"' if self._has_clear_proposal else asked

    @property
    def subject(self) -> str:
        """What it is about, in the fewest words. A yes to "Shall I do that?" names nothing."""
        if self.plan or self._has_clear_proposal:
            return self.plan or asks.tightened(self.proposal)
        return "" if self.turns[0].proposal else asks.tightened(words_of(self.opener))

    @property
    def _has_clear_proposal(self) -> bool:
        """One such as "Shall I go ahead?" says less than the request before it."""
        return asks.word_count(asks.tightened(self.proposal)) > 4

    @property
    def plan(self) -> str:
        """The title of the plan that was carried out, else of the last one made."""
        plans = [plan for plan in self.each(Plan) if plan.text]
        approved = [plan for plan in plans if plan.outcome == "ok"]
        return plan_title((approved or plans)[-1].text) if plans else ""

    @property
    def follow_ups(self) -> list[str]:
        """What more the person said to it, other than "yes" and "commit it"."""
        later = [
            turn.opener for turn in self.turns if turn.is_persons and turn.opener is not self.opener
        ]
        said = sorted([*later, *self.each(events.Feedback)], key=lambda event: event.time)
        return [words_of(event) for event in said if not asks.asks_nothing_new(event.text)]

    @cached_property
    def open_request(self) -> Event | None:
        """The person's last request, if no reply closed it. A bare "thanks" needs none."""
        for turn in reversed(self.turns):
            if turn.closing and not turn.is_timers:
                return None
            if turn.is_persons and not (asks.is_thanks(turn.opener.text) and not turn.happened):
                return turn.opener
        return None

    @cached_property
    def result(self) -> str:
        """What was achieved. Not what was claimed before the person said that it still fails."""
        turns = [turn for turn in self.turns if not turn.is_timers] or self.turns
        doubts = [
            n for n, turn in enumerate(turns) if n and asks.says_it_persists(turn.opener.text)
        ]
        # Once it is mended, a complaint about one part leaves the rest standing.
        if doubts and (
            asks.word_count(turns[doubts[-1]].opener.text) <= 8 or not turns[-1].closing
        ):
            turns = turns[doubts[-1] :]
        commits = Output(event for turn in turns for event in turn.happened).commits
        # A commit that was only amended here is named for an earlier task.
        own = [c.text for c in commits if not (c.amends or c.text.startswith("Merge "))]
        if subjects := [subject for subject in own if asks.word_count(subject) > 2]:
            return "; ".join(dict.fromkeys(map(_without_type, subjects)))
        # What was said before the first change was only a proposal.
        turns = turns[next((n for n, turn in enumerate(turns) if turn.output.files), 0) :]
        closed = sorted(turns, key=lambda t: (bool(t.output.files), t.weight))[::-1]
        gists = [
            gist(t.closing.text, of_changes=bool(t.output.files)) for t in closed[:3] if t.closing
        ]
        if told := next(filter(says_something, gists), ""):
            return told
        # A long turn may say what it did, then run its checks, and close on "All tests pass."
        replies = [e for e in closed[0].happened if isinstance(e, Reply) and not e.agent]
        earlier = [r.text for r in replies[-4:-1] if not r.text.endswith(":") and closed[0].closing]
        if not self.output.files:
            return next(iter(gists), "")
        said = (gist(text, of_changes=True) for text in reversed(earlier))
        return next((one for one in said if says_something(one) and reports_a_change(one)), "")

    @cached_property
    def weight(self) -> float:
        weights = sorted((turn.weight for turn in self.turns), reverse=True)
        published = len(self.output.commits) + len(self.output.pull_requests)
        return weights[0] + 0.4 * sum(weights[1:4]) + min(published, 2)


def _without_type(subject: str) -> str:
    """`fix:` and `feat(api):` are for tools."""
    return compiled(r"^(?:feat|chore|refactor)(?:\([^()]{1,40}\))?!?: ").sub("", subject)


def words_of(said: Event) -> str:
    return plan_title(said.text) if isinstance(said, Plan) else asks.request_in(said.text)
