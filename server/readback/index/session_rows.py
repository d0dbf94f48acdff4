"""Derives a session's row, and which of its turns were rewound, from its files."""

import math
import sqlite3
from bisect import bisect_right
from collections import Counter, defaultdict
from typing import NamedTuple

import msgspec

from readback.index.database import span
from readback.index.hidden import Visibility
from readback.index.rows import event_column, event_of, put_session
from readback.index.sources import BUNDLES, IndexedFile, source_of, subagent_files
from readback.model.events import Brief, Command, Event, Note, Prompt, Reply, Trigger
from readback.model.session import Driver, FileFacts, Origin, Session, Tail
from readback.model.turns import goal_of
from readback.paths import comparable
from readback.text import clip
from readback.transcripts.chain import in_effect
from readback.transcripts.draft import Bookmark
from readback.transcripts.layout import SourceKind, slug

_ORIGINS: dict[str, Origin] = {"archive": "archive", "pulled": "pulled", "note": "note"}
_TITLE_LENGTH = 100


class Part(NamedTuple):
    entry: IndexedFile
    facts: FileFacts

    @property
    def kind(self) -> SourceKind:
        return source_of(self.entry.path).kind

    @property
    def is_bundle(self) -> bool:
        return self.kind in BUNDLES


def parts_of(db: sqlite3.Connection, session: str) -> list[Part]:
    """A session's files, the main one first. A bundle that adds nothing is left out."""
    rows = db.execute(
        "SELECT entry, bookmark FROM files JOIN bookmarks USING (id) WHERE session = ?", (session,)
    )
    parts = []
    for entry, bookmark in rows:
        mark = msgspec.msgpack.decode(bookmark, type=Bookmark)
        part = Part(msgspec.json.decode(entry, type=IndexedFile), mark.facts)
        if mark.events or not part.is_bundle:
            parts.append(part)
    if len(parts) < 2:
        return parts
    # Stable sorts, the deciding one last.
    parts.sort(key=lambda part: part.entry.path)
    parts.sort(key=lambda part: part.facts.ended, reverse=True)
    parts.sort(key=lambda part: (part.is_bundle, part.kind == "pulled"))
    # A deleted transcript can come back with bookkeeping alone, and is then not the main file.
    parts.sort(key=lambda part: (part.kind == "agent", not part.facts.ended))
    return parts


def derive(
    db: sqlite3.Connection, session: str, visibility: Visibility, *, remark_rewound: bool
) -> None:
    """Without `remark_rewound`, the marks are known to be right, which spares a scan."""
    parts = parts_of(db, session) if session else []
    db.execute("DELETE FROM workplaces WHERE session = ?", (session,))
    if not parts:
        db.execute("DELETE FROM sessions WHERE id = ?", (session,))
        return
    entry, source = parts[0].entry, source_of(parts[0].entry.path)
    live = [part for part in parts if not part.is_bundle]
    # Of two transcripts of one session, either becomes the main one by growing.
    if live and (remark_rewound or any(part.kind != "agent" for part in live[1:])):
        _mark_rewound(db, live)
    # A bundle may hold how the session began, or how it went on elsewhere.
    copies = [parts[0], *(part for part in parts[1:] if part.is_bundle)]
    facts = max(copies, key=lambda part: part.facts.ended).facts
    tail = facts.tail or Tail()
    if len(copies) > 1:
        copies.sort(key=lambda part: _opening(db, part.entry.id)[0] or math.inf)
    files = [part.entry.id for part in (*copies, *parts)]
    files += [file for part in copies for file in subagent_files(db, part.entry.path)]
    started, title = next(filter(any, (_opening(db, file) for file in files)), (0, ""))
    named = (part.facts.custom_title or part.facts.client_title for part in reversed(copies))
    # The main file may name no folder, when all that was recorded is a subagent's.
    identities = [part.entry.identity for part in parts]
    identity = next((one for one in identities if one.project), entry.identity)
    forked_from = identity.forked_from or copies[0].entry.identity.forked_from
    # A transcript moves to a worktree's folder, and is resumed from there.
    folders = [folder for folder in identity.folders if slug(folder) == slug(source.folder)]
    first = visibility.project_of_note(entry.path) if source.kind == "note" else identity.project
    home, project = parts[0].facts.moved_to or first, main_project(parts) or first
    others = (name for part in parts for name in part.entry.identity.other_projects)
    row = Session(
        id=session,
        file=entry.id,
        origin=_ORIGINS.get(source.kind, "transcript"),
        machine=source.folder if source.kind == "pulled" else "",
        project=_file_under(db, session, project, {first, home, *others}),
        project_key=comparable(project),
        first_project=first,
        home_project=home,
        folder=next(iter(folders or identity.folders), ""),
        title=next(filter(None, named), title),
        branch=facts.branch,
        version=facts.version,
        driver=_driver([part.facts for part in copies]),
        work=sum(amount for part in parts for amount in part.facts.work.values()),
        continued_in=facts.continued_in,
        dollars=max(sum(part.facts.dollars.values()) for part in copies) or None,
        after_clear=facts.after_clear,
        started=started,
        ended=max(started, *(part.facts.ended for part in parts)),
        ending=tail.ending,
        ending_time=tail.time,
        ending_text=tail.text,
        turn_began=tail.turn_began,
        todos="\n".join(" ".join(todo.split()) for todo in facts.todos.values()),
        forked_from=" ".join(forked_from),
        in_desktop=parts[0].facts.in_desktop,
    )
    put_session(db, row)


def main_project(parts: list[Part]) -> str:
    """Where most changes were made; failing that, where the client is."""
    work = Counter({parts[0].facts.moved_to or parts[0].entry.identity.project: 0})
    for entry, facts in parts:
        for project, amount in facts.work.items():
            work[project or entry.identity.project] += amount
    return work.most_common(1)[0][0]


def _file_under(db: sqlite3.Connection, session: str, main: str, others: set[str]) -> str:
    """Returns the spelling of the main project that all of its sessions share."""
    rows = [(comparable(project), session, project) for project in sorted({main, *others})]
    db.executemany("INSERT OR IGNORE INTO workplaces VALUES (?, ?, ?)", rows)
    key = comparable(main)
    row = db.execute(
        "SELECT project FROM sessions WHERE project_key = ? LIMIT 1", (key,)
    ).fetchone()
    if row and main < row[0]:
        db.execute("UPDATE sessions SET project = ? WHERE project_key = ?", (main, key))
    return str(min(main, row[0])) if row else main


def _driver(copies: list[FileFacts]) -> Driver:
    """People work through the SDK too, in editors and on phones. A script asks only once."""
    prompts = sum(facts.prompts for facts in copies)
    if not prompts:
        return copies[0].opened_by
    return "script" if copies[0].headless and prompts == 1 else "person"


def _opening(db: sqlite3.Connection, file: int) -> tuple[int, str]:
    """When a file's own work began, and a title in the person's words."""
    rows = db.execute(
        f"SELECT {event_column(Event)} FROM events WHERE number BETWEEN ? AND ? AND NOT copied"
        " AND kind NOT IN ('title', 'own', 'notice', 'pr', 'decision', 'call')"
        " AND (kind != 'trigger' OR text != '')"
        " AND (kind != 'slash' OR starts_work) LIMIT 200",
        span(file),
    )
    started = 0
    prompts: list[str] = []
    others: list[str] = []
    for event in map(event_of, rows):
        started = started or event.time or 1
        if (goal := goal_of(event)) and not event.rewound and not (event.agent and prompts):
            return started, clip(goal, _TITLE_LENGTH)
        if isinstance(event, Prompt):
            prompts.append(event.text)
        elif isinstance(event, Note):
            others.append(event.description or event.path)
        elif isinstance(event, Brief | Trigger | Reply | Command):
            others.append(event.text)
    return started, clip(next(iter(prompts or others), ""), _TITLE_LENGTH)


def _mark_rewound(db: sqlite3.Connection, parts: list[Part]) -> None:
    main, *others = parts
    if not main.facts.rewinds:
        return
    rewinds = in_effect(main.facts.rewinds)[::-1]
    prompts = [rewind.prompt for rewind in rewinds]
    abandoned: dict[int, list[int]] = defaultdict(list)
    wrong = []
    events = "SELECT number, offset, time, kind, rewound FROM events WHERE number BETWEEN ? AND ?"
    for number, offset, time, kind, rewound in db.execute(events, span(main.entry.id)):
        after = bisect_right(prompts, offset)
        is_inside = after < len(rewinds) and rewinds[after].anchor < offset and kind != "title"
        if is_inside:
            abandoned[after].append(time)
        if is_inside != rewound:
            wrong.append((number,))
    db.executemany("UPDATE events SET rewound = NOT rewound WHERE number = ?", wrong)
    times = [(min(some), max(some)) for some in abandoned.values()]
    # A subagent goes with the turn that started it.
    for entry, _ in others:
        first = "SELECT time FROM events WHERE number BETWEEN ? AND ? LIMIT 1"
        (began,) = db.execute(first, span(entry.id)).fetchone() or (0,)
        gone = any(start and start <= began <= end for start, end in times)
        db.execute(
            "UPDATE events SET rewound = ?1 WHERE number BETWEEN ?2 AND ?3 AND rewound != ?1",
            (gone, *span(entry.id)),
        )
