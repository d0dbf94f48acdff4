"""The only way from an answer to a diff or to command output: reach is checked here."""

from typing import Literal

from readback.answers.context import Context
from readback.answers.state import resume_command
from readback.errors import ReadbackError
from readback.index.database import FILE_BITS
from readback.index.rows import Session
from readback.language.shell import without_written_text
from readback.privacy.reach import reaches, reaches_file
from readback.privacy.sensitive import is_credential_file, prints_secrets
from readback.transcripts.bodies import Bodies, Edit, Run
from readback.transcripts.events import Event
from readback.transcripts.projects import project_of


class WithheldError(ReadbackError):
    """A body that this caller may not see, or that is no longer there."""


def edit_of(context: Context, session: Session, event: Event) -> Edit:
    _check_stored(session)
    if is_credential_file(event.path):
        raise WithheldError("This is a credential file, so its content is withheld at every reach.")
    roots = [session.project]
    if project_of(session.folder) == session.project:
        roots.append(session.folder)
    extent, caller = context.settings.diffs, context.caller
    if not reaches_file(extent, caller, session.id, session.project, event.path, roots):
        raise _out_of_reach(context, session, "diffs")
    return _bodies(context, event).edit()


def run_of(context: Context, session: Session, event: Event) -> Run:
    _check_stored(session)
    if not reaches(context.settings.output, context.caller, session.id, session.project):
        raise _out_of_reach(context, session, "output")
    run = _bodies(context, event).run()
    if prints_secrets(run.command):
        raise WithheldError(
            "This command prints secrets, so its output is withheld at every reach."
        )
    return run


def written_command(context: Context, session: Session, event: Event) -> str:
    """The command with the text that it wrote, if diffs of any file at all would be in reach."""
    extent, caller = context.settings.diffs, context.caller
    if session.origin != "transcript" or not reaches(extent, caller, session.id, session.project):
        return event.text
    command = _bodies(context, event).run().command
    words = without_written_text(command).replace(">", " ").split()
    paths = [word.strip("\"';") for word in words]
    stays_inside = not any(p.startswith(("~", "$")) or ".." in p for p in paths) and all(
        reaches_file(extent, caller, session.id, session.project, path, [session.project])
        for path in (event.path, *(p for p in paths if p.startswith("/") or p[1:2] == ":"))
    )
    unbounded = reaches_file(extent, caller, session.id, session.project, "", [])
    allowed = (unbounded or stays_inside) and not any(map(is_credential_file, paths))
    return command if command and allowed else event.text


def _check_stored(session: Session) -> None:
    if session.origin != "transcript":
        source = f"came from {session.machine}" if session.machine else "is archived"
        raise WithheldError(f"This session {source}, and bundles hold no diffs or output.")


def _bodies(context: Context, event: Event) -> Bodies:
    find = "SELECT path FROM files WHERE id = ?"
    (path,) = context.db.execute(find, (event.number >> FILE_BITS,)).fetchone()
    try:
        return Bodies(context.index.store, path, event)
    except OSError:
        raise WithheldError("Its transcript has just moved or gone. Ask again.") from None


def _out_of_reach(
    context: Context, session: Session, setting: Literal["diffs", "output"]
) -> WithheldError:
    extent = getattr(context.settings, setting)
    return WithheldError(
        f"Withheld: the setting {setting} = {extent} does not reach this from here. The user can "
        f"allow it with {context.how_to_set(setting, 'all')}, or open that session: "
        f"{resume_command(session)}"
    )
