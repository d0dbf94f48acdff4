"""Words the note that says which bodies a search could not look in."""

from readback.config import Extent
from readback.history.search.body_texts import setting_for
from readback.history.view import History
from readback.model.audience import Caller
from readback.model.session import Scope
from readback.paths import comparable
from readback.privacy.reach import grant, narrowest

BODY_NAMES = {"output": "command output", "code": "written code"}
_GAINED = {"session": "this session's", "project": "this project's", "all": "every project's"}


def limit_of_reach(history: History, kind: str, scope: Scope) -> str:
    """What of a scope a search cannot look in, and the narrowest setting that would allow it."""
    setting = setting_for(kind)
    extent, caller = getattr(history.settings, setting), history.caller
    own = caller.project and comparable(caller.project)
    named = [scope.session.first_project] if scope.session else scope.projects
    is_own_session = bool(scope.session and scope.session.id == caller.session)
    is_own_project = bool(own and named) and all(comparable(path) == own for path in named)
    if grant(extent, caller, in_own_project=is_own_project, has_seen=is_own_session) != "nothing":
        return ""
    # Of all that there is to search, the caller's own part comes first.
    wider = narrowest(
        caller,
        has_seen=is_own_session or (not named and extent == "none" and bool(caller.session)),
        is_ours=is_own_project or (not named and extent in ("none", "session") and bool(own)),
    )
    what = _reached(caller, extent).format(BODY_NAMES[kind])
    gained = "it" if caller.owner else _GAINED[wider]
    return (
        f"With {setting} = {extent}, {what} can be searched "
        f"from here. The user can allow {gained} with {history.how_to_set(setting, wider)}."
    )


def _reached(caller: Caller, extent: Extent) -> str:
    if extent == "project" and caller.project:
        return "only this project's {}"
    return "only this session's {}" if extent != "none" and caller.session else "no {}"
