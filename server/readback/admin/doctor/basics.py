"""The checks that need no index."""

import os
import sqlite3

from readback import config
from readback.admin.doctor.report import Check
from readback.archive import moves
from readback.errors import ReadbackError
from readback.gate.gate import Gate
from readback.index.database import check_search_support
from readback.index.sources import source_of
from readback.paths import quoted
from readback.places import Places
from readback.privacy import switch
from readback.text import count
from readback.transcripts import exposure
from readback.transcripts.layout import PROJECTS
from readback.transcripts.listing import Lister, Listing, unfollowed_note
from readback.transcripts.store import Store

_OLDEST_SQLITE = (3, 35)
_OTHER_PYTHON = "Run `uv python install 3.13`, and use that Python: it brings its own SQLite."


def checks(gate: Gate) -> list[Check]:
    places = gate.places
    listing = Lister(Store(places.store)).look()
    settings, shared_is_allowed = _settings(gate)
    return [
        _store(places, listing),
        _permissions(gate, listing, shared_is_allowed),
        settings,
        _switch(places),
        _sqlite(),
    ]


def archive(gate: Gate) -> list[Check]:
    """Nothing unless `keep` is on, or an archive has lost its config folder."""
    places = gate.places
    if trouble := gate.keeping_trouble():
        return [Check("archive", "failed", "Sessions may be lost when they expire.", trouble)]
    if lost := moves.orphans(places):
        fix = f"If it has become {places.store}, link the old path to that and ask any question."
        return [Check("archive", "warning", f"{lost[0]} has an archive, but is gone.", fix)]
    sound = Check("archive", "ok", f"Sessions are kept in {places.archive}.")
    return [sound] if config.wants_keep(places) else []


def _store(places: Places, listing: Listing) -> Check:
    projects = places.store / PROJECTS
    elsewhere = "If Claude Code keeps its files elsewhere, set CLAUDE_CONFIG_DIR to that folder."
    if not os.path.isdir(places.store):
        return Check("store", "failed", f"There is no folder {places.store}.", elsewhere)
    if os.path.islink(projects):
        fix = "Move the folder back, or set CLAUDE_CONFIG_DIR to a folder that really holds it."
        return Check("store", "failed", f"{projects} is a link, which is not followed.", fix)
    for folder in filter(os.path.isdir, (places.store, projects)):
        if not os.access(folder, os.R_OK | os.X_OK):
            fix = f"chmod u+rx {quoted(str(folder))}"
            return Check("store", "failed", f"You may not read {folder}.", fix)
    transcripts = sum(source_of(path).kind == "main" for path in listing.files)
    if note := unfollowed_note(listing.links_out, places.store):
        return Check("store", "warning", f"{count(transcripts, 'transcript')}, and links.", note)
    if not transcripts:
        return Check("store", "warning", f"No transcripts in {places.store} yet.", elsewhere)
    return Check("store", "ok", f"{count(transcripts, 'transcript')} in {places.store}.")


def _permissions(gate: Gate, listing: Listing, shared_is_allowed: bool) -> Check:
    try:
        exposure.check_transcripts(gate.places.store, listing.files)
    except ReadbackError as error:
        if shared_is_allowed:
            return Check("permissions", "ok", "The store is shared, as the settings allow.")
        return Check("permissions", "failed", "Every call is refused.", str(error))
    if not shared_is_allowed and (note := exposure.exposed_prompts(gate.places.store)):
        return Check("permissions", "warning", note)
    if os.name == "nt":
        return Check("permissions", "skipped", "Windows access lists are not checked.")
    return Check("permissions", "ok", "No other user can read the transcripts.")


def _settings(gate: Gate) -> tuple[Check, bool]:
    """Also whether they allow a shared store."""
    try:
        settings = config.load(gate.places)
    except (ReadbackError, OSError) as error:
        return Check(
            "settings", "failed", "Every call is refused.", str(gate.explain(error))
        ), False
    source = gate.places.config if gate.places.config.exists() else "the defaults"
    finding = f"diffs = {settings.diffs}, output = {settings.output}, from {source}."
    return Check("settings", "ok", finding), settings.allow_shared_store


def _switch(places: Places) -> Check:
    if switch.is_off(places):
        return Check("switch", "warning", "It is turned off.", "Run `readback on`.")
    return Check("switch", "ok", "It is turned on.")


def _sqlite() -> Check:
    version = f"SQLite {sqlite3.sqlite_version}"
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        return Check("sqlite", "failed", f"{version} is older than 3.35.", _OTHER_PYTHON)
    try:
        check_search_support()
    except sqlite3.Error:
        return Check("sqlite", "failed", f"{version} has no FTS5.", _OTHER_PYTHON)
    return Check("sqlite", "ok", f"{version}, with FTS5.")
