"""The only way from an answer to a diff or to command output: reach is checked here."""

import re
from typing import Literal

from readback.errors import ReadbackError
from readback.history.sql import ANY, Sql, owners
from readback.history.view import History
from readback.language.code_blocks import put_back
from readback.model.events import Call, Change, Command, Event
from readback.model.session import Scope, Session
from readback.paths import comparable, flavour, is_inside
from readback.privacy.credential_files import is_credential_file
from readback.privacy.reach import Grant, grant, narrowest
from readback.privacy.withheld import prints_secrets
from readback.shell.effects import runs_readback
from readback.shell.written import without_written_text
from readback.transcripts.bodies import Bodies, Edit, Run, edits_relayed
from readback.transcripts.layout import is_client_file, resume_command
from readback.transcripts.repositories import project_of

Setting = Literal["diffs", "output"]
_WORD = re.compile(r"[^\s;&|<>()'\"`=,]+")
_NAMES_ITS_TARGET = re.compile(r"(?<![\d&])>|\b(?:tee|g?sed|sd)\b|\bof=")
_LEADS_ANYWHERE = re.compile(r"[$~`]|\b(?:cd|pushd)\s*(?:[;&|)\n-]|$)|\b(?:ssh|docker|kubectl)\b")


class WithheldError(ReadbackError):
    """A body that this caller may not see, or that is no longer there."""


def edit_of(history: History, session: Session, event: Change) -> Edit:
    _check_stored(session, event)
    if is_credential_file(event.path):
        raise WithheldError("This is a credential file, so its content is withheld at every reach.")
    if not _covers(history, _grant(history, "diffs", session, event), session, [event.path]):
        raise _out_of_reach(history, session, "diffs", event, [event.path])
    return _bodies(history, event).edit(event)


def run_of(history: History, session: Session, event: Command) -> Run:
    _check_stored(session, event)
    if _grant(history, "output", session, event) == "nothing":
        raise _out_of_reach(history, session, "output", event, [])
    run = _bodies(history, event).run(event)
    if prints_secrets(run.command):
        raise WithheldError(
            "This command prints secrets, so its output is withheld at every reach."
        )
    if runs_readback(run.command):
        raise WithheldError("This command ran readback, whose answers are never read back.")
    return run


def written_command(history: History, session: Session, event: Command) -> str:
    """The command with the text that it wrote, if a diff of every file it names is in reach."""
    granted = _grant(history, "diffs", session, event)
    if event.offset < 0 or granted == "nothing":
        return event.text
    command = _bodies(history, event).run(event).command
    # Any word may be the target. A script names its file inside the text that was left out.
    is_script = not _NAMES_ITS_TARGET.search(event.text)
    words = _WORD.findall(command if is_script else without_written_text(command))
    if not command or any(map(is_credential_file, words)):
        return event.text
    if granted != "everything" and (is_script or _LEADS_ANYWHERE.search(event.text)):
        return event.text
    paths = [flavour(event.folder).join(event.folder, word) for word in _WORD.findall(event.text)]
    return command if _covers(history, granted, session, [event.folder, *paths]) else event.text


def with_code_blocks(history: History, session: Session, event: Event) -> str:
    """A block has no path, so a project reaches only those of the sessions that started in it."""
    granted = _grant(history, "diffs", session, event)
    is_in_reach = granted == "everything" or (
        granted == "inside the project" and _started_with_caller(history, session)
    )
    if event.offset < 0 or not is_in_reach:
        return event.text
    return history.redact(put_back(event.text, _bodies(history, event).message()))


def sessions_in_reach(history: History, setting: Setting) -> Sql:
    """A condition on `shown`, which rules out the sessions of which the caller gets nothing."""
    extent, caller = getattr(history.settings, setting), history.caller
    if grant(extent, caller, in_own_project=False, has_seen=False) != "nothing":
        return ANY
    where = Sql("id = ? AND ?", caller.session, extent != "none")
    if caller.project and grant(extent, caller, in_own_project=True, has_seen=False) != "nothing":
        where |= owners(Scope(projects=(caller.project,)))
    return where


def _started_with_caller(history: History, session: Session) -> bool:
    return comparable(session.first_project) == comparable(history.caller.project)


def _grant(history: History, setting: Setting, session: Session, event: Event) -> Grant:
    extent, caller = getattr(history.settings, setting), history.caller
    has_seen = history.events.is_held_by(caller.session, event)
    return grant(
        extent, caller, in_own_project=_is_ours(history, setting, session), has_seen=has_seen
    )


def _is_ours(history: History, setting: Setting, session: Session) -> bool:
    """Output may be about anything, so it goes by where the session started. A diff has a path."""
    project = history.caller.project
    if setting == "diffs":
        return bool(project) and history.sessions.has_worked_in(session, project)
    return bool(project) and _started_with_caller(history, session)


def _covers(history: History, granted: Grant, session: Session, paths: list[str]) -> bool:
    if granted != "inside the project":
        return granted == "everything"
    roots = [history.caller.project]
    if comparable(project_of(session.folder)) == comparable(roots[0]):
        roots.append(session.folder)  # A worktree may lie outside its repository.
    return all(any(is_inside(path, root) for root in roots) for path in paths)


def _check_stored(session: Session, event: Event) -> None:
    if event.offset < 0:  # It is from a bundle, though the session may have a transcript too.
        source = f"came from {session.machine}" if session.machine else "is archived"
        raise WithheldError(f"This session {source}, and bundles hold no diffs or output.")


def _bodies(history: History, event: Event) -> Bodies:
    try:
        return Bodies(history.index.store, history.events.file_of(event), event)
    except OSError:
        raise WithheldError("Its transcript has just moved or gone. Ask again.") from None


def _out_of_reach(
    history: History, session: Session, setting: Setting, event: Event, paths: list[str]
) -> WithheldError:
    extent = getattr(history.settings, setting)
    needed = narrowest(
        history.caller,
        has_seen=history.events.is_held_by(history.caller.session, event),
        is_ours=_is_ours(history, setting, session)
        and _covers(history, "inside the project", session, paths),
    )
    return WithheldError(
        f"Withheld: the setting {setting} = {extent} does not reach this from here. The user can "
        f"allow it with {history.how_to_set(setting, needed)}, or open that session: "
        f"{resume_command(session)}"
    )


def snapshot_of(history: History, session: Session, event: Call) -> str:
    """The file that a Read saw whole. It is as guarded as a diff of that file."""
    _check_stored(session, event)
    # The client's own files hold command output. A session is not hidden for what it only read.
    is_hidden = history.index.hides(history.scan, "", flavour(event.path).dirname(event.path))
    is_output = is_client_file(event.path) or event.path.endswith(".output")
    if is_credential_file(event.path) or is_output or is_hidden:
        raise WithheldError("The content of this file is withheld at every reach.")
    if not _covers(history, _grant(history, "diffs", session, event), session, [event.path]):
        raise _out_of_reach(history, session, "diffs", event, [event.path])
    if (content := _bodies(history, event).snapshot(event)) is None:
        raise WithheldError("Its transcript no longer holds the file.")
    return content


def relayed_edits(history: History, session: Session, event: Call) -> list[tuple[str, Edit]]:
    """Those of a subagent's edits that are in reach, from its parent's transcript, by path."""
    granted = _grant(history, "diffs", session, event)
    if event.offset < 0 or granted == "nothing":
        return []
    try:
        found = list(edits_relayed(history.index.store, history.events.file_of(event), event))
    except OSError:
        return []
    return [
        (path, edit)
        for path, edit in found
        if not is_credential_file(path) and _covers(history, granted, session, [path])
    ]
