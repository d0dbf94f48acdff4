"""Cuts a session into tasks. Only the person starts one, and many a prompt only continues one."""

from readback.history.view import History
from readback.language import asks
from readback.model import events
from readback.model.events import Command, Event, Prompt, Trigger
from readback.model.session import Session
from readback.model.task import Task, Turn
from readback.model.turns import is_request
from readback.periods import ALL_TIME, Period
from readback.transcripts.layout import is_client_file

_FEW_WORDS, _SHORT, _ONE_SENTENCE = 3, 8, 25


def tasks_of(history: History, session: Session, period: Period = ALL_TIME) -> list[Task]:
    """In order. With a period, only their parts that fall in it."""
    tasks = tasks_in(session, history.events.story(session, period))
    return (
        tasks if period == ALL_TIME else [part for task in tasks if (part := task.within(period))]
    )


def tasks_in(session: Session, story: list[Event]) -> list[Task]:
    tasks: list[Task] = []
    for turn in _turns(session, story):
        if tasks and _continues(tasks[-1], turn, session):
            _add(tasks[-1], turn)
        else:
            tasks.append(Task(turn))
    return tasks


def _turns(session: Session, story: list[Event]) -> list[Turn]:
    turns: list[Turn] = []
    for event in story:
        if type(event) is events.Change and is_client_file(event.path):
            continue
        if not event.agent and (type(event) is Trigger or is_request(event)):
            turns.append(Turn(event, []))
        elif turns:
            turns[-1].happened.append(event)
        elif type(event) is events.Brief:  # All that is left of the session is a subagent's.
            turns.append(Turn(event, []))
        elif isinstance(event, events.Reply | events.ToolUse):
            # The request is in another file, as when a fork carries on its parent's turn.
            stand_in = Prompt(session.title, event.number, event.key, event.time, event.agent)
            turns.append(Turn(stand_in, [event]))
    return turns


def _continues(task: Task, turn: Turn, session: Session) -> bool:
    opener, before = turn.opener, task.turns[-1]
    if isinstance(opener, Trigger):
        takes_orders = session.driver == opener.sender
        return not takes_orders or asks.word_count(opener.text) <= _FEW_WORDS
    if isinstance(opener, events.Plan):
        return False
    words = asks.word_count(opener.text)
    if not isinstance(opener, Prompt):
        return _only_wraps_up(turn) and any(t.output.files for t in task.turns)
    most = _ONE_SENTENCE if turn.output.commits and before.output.files else _SHORT
    if asks.asks_nothing_new(opener.text) or (words <= most and _only_wraps_up(turn)):
        return True
    if _replies_to(before, turn, words) or _repeats(before, turn):
        return True
    changed = {path for earlier in task.turns for path in earlier.output.files}
    stays_in_its_files = bool(changed) and turn.output.files.keys() <= changed
    if asks.says_it_persists(opener.text):
        return words <= _SHORT or (bool(changed) and (stays_in_its_files or words <= _ONE_SENTENCE))
    return opener.is_correction and not before.closing


def _only_wraps_up(turn: Turn) -> bool:
    """In any language, "commit it" and "run the tests" show in what they lead to."""
    if turn.output.files:
        return False
    if turn.output.commits or turn.output.pull_requests:
        return True
    from readback.shell.checks import is_build_or_test

    calls = [event for event in turn.happened if isinstance(event, events.ToolUse)]
    checks = [call.checks for call in calls if isinstance(call, Command) and call.checks]
    return 0 < len(calls) <= 2 * len(checks) and all(
        check.startswith("git push") or is_build_or_test(check) for check in checks
    )


def _replies_to(before: Turn, turn: Turn, words: int) -> bool:
    """Whether it answers the question on which the turn before ended, or takes up its proposal."""
    prompt = turn.opener.text
    if not before.closing or prompt.rstrip().endswith(("?", "？")):
        return False
    if not before.question:
        is_go_ahead = words < _FEW_WORDS or (asks.agrees(prompt) and words <= _SHORT + 2)
        return is_go_ahead and not before.output.files and bool(turn.output.files)
    if words < _FEW_WORDS or (asks.agrees(prompt) and words <= _ONE_SENTENCE):
        return True
    topic = asks.topic_of(prompt)
    shared = topic & asks.topic_of(before.closing.text[-600:])
    return words <= _ONE_SENTENCE and 2 * len(shared) >= len(topic)


def _repeats(before: Turn, turn: Turn) -> bool:
    """The person stopped a request before it had changed anything, and put it again."""
    if before.closing or before.output.files or not before.is_persons:
        return False
    old = asks.topic_of(before.opener.text)
    return 2 * len(old & asks.topic_of(turn.opener.text)) > len(old)


def _add(task: Task, turn: Turn) -> None:
    before = task.turns[-1]
    if turn.is_persons and task.opener is before.opener and _repeats(before, turn):
        task.opener = turn.opener
    elif turn.is_persons and turn.output.files and before.question:
        turn.proposal = asks.accepted_part(before.question, turn.opener.text)
    task.turns.append(turn)
