"""Forgetting: the list is written first, so whatever happens next, the sessions stay hidden."""

from collections.abc import Collection, Iterable
from pathlib import Path

from readback import config
from readback.answers.context import Context
from readback.answers.scope import find_projects, find_session
from readback.archive import ledger, sync_state
from readback.archive.bundle import SUFFIX
from readback.errors import NotFoundError
from readback.gate.gate import Gate
from readback.index import database
from readback.index.catalog import Entry
from readback.index.refresh import Index, Need
from readback.index.sources import Scan, source_of
from readback.index.visibility import Visibility
from readback.paths import comparable, name_of, slug
from readback.places import Places
from readback.privacy import hiding, switch
from readback.privacy.reach import Caller
from readback.transcripts.events import Identity


def forget(places: Places, session: str = "", project: str = "") -> set[str]:
    """With neither a session nor a project, all. Works while readback is off, too."""
    return Gate(places, "cli").repairing(lambda: _forget(places, session, project))


def push_reminder(places: Places) -> str:
    """`forget` opens no connection, so a pushed session stays at the target until the next push."""
    due = [folder for folder, _ in ledger.everywhere(places) if sync_state.load(folder).push_due]
    if not due:
        return ""
    elsewhere = due != [ledger.folder_of(places)]
    return (
        "The sync target may still hold what you forgot. Run `readback sync push`"
        f"{' for each CLAUDE_CONFIG_DIR that has pushed' * elsewhere} to remove it there; other "
        "machines drop their copies at their next pull."
    )


def delete_bundles(places: Places, sessions: Collection[str]) -> None:
    """Of every config folder, with any draft that a kill left and any copy set aside."""
    for folder in (places.archive.parent, places.pulled.parent) if sessions else ():
        for path in folder.rglob(f"*{SUFFIX}*"):
            if _session_in(path) in sessions:
                path.unlink(missing_ok=True)


def hidden_among(rules: hiding.Rules, index: Index, pushed: Iterable[Identity]) -> set[str]:
    """What rules hide among the indexed sessions, and those left only at the sync target."""
    expired = [
        Entry(f"archive/{identity.session}{SUFFIX}", (0, 0, 0, 0, 0), 0, 0, identity, False, {})
        for identity in pushed
    ]
    return Visibility(rules, [*index.planner.catalog.entries.values(), *expired], {}).hidden


def _session_in(bundle: Path) -> str:
    return bundle.name.lstrip(".").rpartition(SUFFIX)[0]


def _forget(places: Places, session: str, project: str) -> set[str]:
    index = Index(places, config.load(places))
    try:
        ledgers = dict(ledger.everywhere(places))
        own = ledgers.get(ledger.folder_of(places)) or ledger.Ledger()
        pushed = [entry.identity for entry in own.pushed.values()]
        scan = index.scan()
        with index.snapshot(scan, Need(background=False)):
            chosen = _choose(index, scan, pushed, session.strip(), project.strip())
            # A fork's bundle holds its parent's text, so the fork goes as well.
            rules = hiding.Rules(frozenset(chosen), frozenset(), frozenset(), ())
            gone = hidden_among(rules, index, pushed) - {""}
        hiding.forget(places, gone)
        delete_bundles(places, gone)
        for folder, record in ledgers.items():
            if gone & record.pushed.keys():
                sync_state.update(folder, push_due=True)
        # Other stores' indexes may hold a pulled copy. They are caches.
        for path in (places.home / "index").glob("*/*.db"):
            if path != index.path or switch.is_off(places):
                database.discard(path)
        if not switch.is_off(places):
            index.complete(index.scan())
            # Another process may have been writing one, and this has waited for it.
            delete_bundles(places, gone)
    finally:
        index.close()
    return {name for name in gone if not name.startswith("note-")} or chosen


def _choose(
    index: Index, scan: Scan, pushed: list[Identity], session: str, project: str
) -> set[str]:
    """Hidden sessions can be forgotten as well, so this goes by files and not by answers."""
    context = Context(index, scan, index.settings, "cli", Caller(owner=True), str, budgeted=False)
    identities = [*(entry.identity for entry in index.planner.catalog.entries.values()), *pushed]
    sources = [source_of(path) for path in scan.files]
    everyone = ({i.session for i in identities} | {s.session for s in sources}) - {""}
    if session:
        named = {name for name in everyone if len(session) > 3 and name.startswith(session.lower())}
        return named if len(named) == 1 else {find_session(context, session).id}
    if not project:
        folders = (index.places.archive, index.places.pulled)
        kept = (path for folder in folders for path in folder.rglob(f"*{SUFFIX}*"))
        return everyone | set(map(_session_in, kept))
    # Forgetting cannot be undone, so a fragment of a name is not enough.
    known = {identity.project for identity in identities if identity.project}
    projects = {p for p in known if comparable(p) == comparable(project)}
    projects = projects or {p for p in known if name_of(p).casefold() == project.casefold()}
    if not projects and project.startswith((".", "~", "/")):
        projects = set(find_projects(context, project))
    if len(projects) != 1:
        choices = ", ".join(sorted(projects)) or "list_projects shows them"
        raise NotFoundError(
            f"{len(projects)} projects are named '{project}'. Give one path: {choices}."
        )
    (root,) = projects
    chosen = {identity.session for identity in identities if identity.project == root}
    read = {identity.session for identity in identities if identity.project}
    return chosen | {
        s.session
        for s in sources
        if s.session not in read and s.session and slug(s.folder) == slug(root)
    }
