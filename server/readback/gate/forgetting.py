"""Forgetting: the list is written first, so whatever happens next, the sessions stay hidden."""

from readback import config
from readback.answers.context import Context
from readback.answers.scope import find_projects, find_session
from readback.errors import NotFoundError
from readback.gate.gate import Gate
from readback.index import database
from readback.index.refresh import Index, Need
from readback.index.sources import Scan, source_of
from readback.paths import comparable, name_of, slug
from readback.places import Places
from readback.privacy import hiding, switch
from readback.privacy.reach import Caller


def forget(places: Places, session: str = "", project: str = "") -> set[str]:
    """With neither a session nor a project, all. Works while readback is off, too."""
    return Gate(places, "cli").repairing(lambda: _forget(places, session, project))


def _forget(places: Places, session: str, project: str) -> set[str]:
    index = Index(places, config.load(places))
    try:
        scan = index.scan()
        with index.snapshot(scan, Need(background=False)):
            chosen = _choose(index, scan, session.strip(), project.strip())
        hiding.forget(places, chosen)
        for folder in ("archive", "pulled"):
            for path in (places.home / folder).rglob("*.json.gz*"):
                if path.name.lstrip(".").partition(".json.gz")[0] in chosen:
                    path.unlink(missing_ok=True)
        # Other stores' indexes may hold a pulled copy. They are caches.
        for path in (places.home / "index").glob("*/*.db"):
            if path != index.path or switch.is_off(places):
                database.discard(path)
        if not switch.is_off(places):
            index.complete(index.scan())
    finally:
        index.close()
    return {name for name in chosen if not name.startswith("note-")} or chosen


def _choose(index: Index, scan: Scan, session: str, project: str) -> set[str]:
    """Hidden sessions can be forgotten as well, so this goes by files and not by answers."""
    context = Context(index, scan, index.settings, "cli", Caller(owner=True), str, budgeted=False)
    identities = [entry.identity for entry in index.planner.catalog.entries.values()]
    sources = [source_of(path) for path in scan.files]
    everyone = ({i.session for i in identities} | {s.session for s in sources}) - {""}
    if session:
        named = {name for name in everyone if len(session) > 3 and name.startswith(session.lower())}
        return named if len(named) == 1 else {find_session(context, session).id}
    if not project:
        kept = (
            path
            for folder in (index.places.archive, index.places.pulled)
            for path in folder.rglob("*.json.gz")
        )
        return everyone | {path.name.removesuffix(".json.gz") for path in kept}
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
