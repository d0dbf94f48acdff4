"""The task that an edit was made for, the reason given, and what was decided or refused."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from readback.history.authorship.writings import Writing
from readback.history.tasks import tasks_in
from readback.history.view import History
from readback.language.asks import asks_nothing_new
from readback.language.rationale import Lexicon, Remark, lexicon_of, remarks_in
from readback.model.events import Brief, Decision, Event, Plan, Reply
from readback.model.session import Placed, Session
from readback.model.task import Task, Turn, words_of
from readback.paths import name_of
from readback.periods import Period

_CLOSES_WITHIN = 3_600_000
_ENOUGH = 1.5
_RELATED = 1.2
_MOST_REPLIES = 6
_FEW_FILES = 2


class Assignment(NamedTuple):
    """The part of a task in which an edit was made."""

    opener: Event
    request: str
    task: Task | None = None
    turn: Turn | None = None

    @property
    def follow_up(self) -> Event | None:
        """What more the person said to bring about this turn, other than "yes"."""
        said = self.turn.opener if self.turn and self.turn.is_persons else self.opener
        return None if said is self.opener or asks_nothing_new(said.text) else said


class Reasons:
    def __init__(self, history: History, writings: list[Writing]) -> None:
        """`writings` are all that will be asked about, so that each session is read once."""
        self._history = history
        self._times: dict[str, list[int]] = {}
        for writing in writings:
            self._times.setdefault(writing.session.id, []).append(writing.event.time)
        self._turns: dict[str, list[tuple[Task, Turn]]] = {}
        self._decisions: dict[str, list[Decision]] = {}
        self._remarks = cache(lambda text: list(remarks_in(text)))

    def assignment(self, writing: Writing) -> Assignment:
        session, event = writing.session, writing.event
        turns = self._turns_of(session)
        at = bisect_right([turn.opener.time for _, turn in turns], event.time) - 1
        if at < 0 or event.rewound:  # Tasks leave out what was rewound.
            asked = self._history.events.request_of(session, event)
            return Assignment(asked or event, words_of(asked) if asked else session.title)
        task, turn = turns[at]
        return Assignment(task.opener, task.request or session.title, task, turn)

    def reason(self, writing: Writing, assignment: Assignment, code: Lexicon) -> tuple[float, str]:
        """The sentence that has most to do with the lines, else the task's result; with a score."""
        if not assignment.task or not assignment.turn:
            return 0, ""
        file = name_of(writing.path)
        # In a small piece of work, any cause that is given is about these lines.
        is_small = len(assignment.turn.output.files) <= _FEW_FILES
        scored = (
            (remark.merit + nearness + bearing + bool(file and file in remark.text), remark.text)
            for said, nearness in _said_around(writing.event, assignment.task, assignment.turn)
            for remark in self._remarks(said.text)
            if (bearing := remark.bearing_on(code))
            or nearness >= 1
            or (is_small and remark.merit > 0)
        )
        score, text = max(scored, key=lambda one: one[0], default=(0, ""))
        return score, text if score >= _ENOUGH else assignment.task.result or text

    def decisions(
        self, writing: Writing, assignment: Assignment, code: Lexicon
    ) -> Iterator[Placed[Decision]]:
        """Those that led up to the edit in its turn, and the task's others that share its words."""
        session, event = writing.session, writing.event
        if not assignment.task or not assignment.turn:
            return
        if session.id not in self._decisions:
            self._decisions[session.id] = self._history.events.of(session, Decision)
        for decision in self._decisions[session.id]:
            is_in_task = assignment.opener.time <= decision.time <= event.time
            # The request and the plan are told already.
            if not is_in_task or decision.how == "approved plan" or _repeats(decision, assignment):
                continue
            names_file = decision.how.endswith(f" {name_of(writing.path)}")
            is_answer = decision.how == "answer" and decision.time >= assignment.turn.opener.time
            bearing = Remark("", lexicon_of(decision.text), 0).bearing_on(code)
            if names_file or is_answer or bearing >= _RELATED:
                yield Placed(session, decision)

    def _turns_of(self, session: Session) -> list[tuple[Task, Turn]]:
        if session.id not in self._turns:
            times = self._times[session.id]
            story = self._history.events.story(
                session, Period(min(times), max(times) + _CLOSES_WITHIN)
            )
            tasks = tasks_in(session, story)
            self._turns[session.id] = [(task, turn) for task in tasks for turn in task.turns]
        return self._turns[session.id]


def _said_around(edit: Event, task: Task, turn: Turn) -> Iterator[tuple[Event, float]]:
    """What may explain an edit, each with a bonus for how close it stands."""
    earlier = task.turns[max(task.turns.index(turn) - 1, 0) : task.turns.index(turn) + 1]
    spoken = [e for one in earlier for e in one.happened if isinstance(e, Reply | Brief)]
    before = [e for e in spoken if e.time <= edit.time and e.agent in ("", edit.agent)]
    for distance, reply in enumerate(before[: -_MOST_REPLIES - 1 : -1]):
        yield reply, 1 / (1 + distance)
    plans = [e for e in (task.opener, *task.each(Plan)) if isinstance(e, Plan)]
    for plan in [p for p in plans if p.time <= edit.time and p.outcome != "refused"][-1:]:
        yield plan, 0.5
    if turn.closing:
        yield turn.closing, 0.5


def _repeats(decision: Decision, assignment: Assignment) -> bool:
    return decision.text[:60] in assignment.request
