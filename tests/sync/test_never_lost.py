"""Three homes and a target, through every mishap in any order.

Each turn holds a word of its own. The model is only which words must be answered, and where.
"""

import os
import random
import re
import shutil
from itertools import count

import pytest

from readback.index import background
from tests.archive.histories import expire
from tests.archive.killing import killed_at
from tests.support.real import can_link
from tests.sync.pairs import Syncing

STEPS = 70


class Home:
    def __init__(self, folder, keeps):
        self.folder, self.machine, self.keeps = folder, Syncing(folder), keeps
        self.live = {}
        """The words in each transcript, by session."""
        self.kept, self.hidden, self.forgotten = set(), set(), set()
        self.backup = None

    def words(self):
        return {word for words in self.live.values() for word in words}

    def path(self, session):
        return self.machine.store / "projects" / "work" / f"{session}.jsonl"


def answered(machine):
    sessions = [item["session"] for item in machine.items("sessions", "--limit", 1000)]
    turns = [turn for name in sessions for turn in machine.items("read", name, "--limit", 1000)]
    words = [word for turn in turns for word in re.findall(r"\w+ turn \d+", turn["text"])]
    assert len(words) == len(set(words)), "a turn is answered twice"
    return set(words)


def of(sessions, words):
    return {word for word in words if word.split()[0] in sessions}


def replace_tree(folder, source):
    shutil.rmtree(folder)
    shutil.copytree(source, folder, symlinks=True)


class World:
    def __init__(self, folder, seed):
        self.folder, self.random, self.numbers = folder, random.Random(seed), count()
        self.target = folder / "target"
        self.homes = [Home(folder / f"home{n}", keeps=n < 2) for n in range(3)]
        self.reader = Syncing(folder / "reader").join(self.target, "reader")
        self.pushed, self.forgotten, self.ever_hidden = set(), set(), set()
        self.late, self.target_backup, self.writers = [], None, {}
        for n, home in enumerate(self.homes):
            home.machine.join(self.target, f"home{n}")
            home.machine.text("config", "set", "keep", home.keeps)
        for home in self.homes:
            for other in (self.reader, *(other.machine for other in self.homes)):
                home.machine.admit(other)
            self.start(home)
            self.push(home)

    def fresh(self, name):
        return self.folder / f"{name}{next(self.numbers)}"

    def pick(self, choices):
        return self.random.choice(sorted(choices)) if choices else None

    def write(self, home, session):
        writer = self.writers[session]
        writer.path, word = home.path(session), f"{session} turn {next(self.numbers)}"
        writer.path.parent.mkdir(exist_ok=True)
        writer.turn(word)
        home.live.setdefault(session, set()).add(word)

    # What happens to sessions.

    def start(self, home):
        session = f"s{next(self.numbers)}"
        self.writers[session] = home.machine.session(f"/work/{session}", session=session)
        self.write(home, session)

    def append(self, home):
        if session := self.pick(home.live):
            self.write(home, session)

    def expire(self, home):
        if session := self.pick(home.live):
            self.writers[session].path = home.path(session)
            expire(self.writers[session])
            del home.live[session]
        return session

    def stub(self, home):
        if session := self.expire(home):
            home.live[session] = set()
            self.writers[session].raw({"type": "last-prompt", "sessionId": session})
            if self.random.random() < 0.6:
                self.write(home, session)

    def resume_elsewhere(self, home):
        other = self.random.choice(self.homes)
        if session := self.pick(home.live.keys() - other.live.keys()):
            shutil.copy(home.path(session), other.path(session))
            other.live[session] = set(home.live[session])
            self.write(other, session)

    # What the person does.

    def ask(self, home):
        found, masked = answered(home.machine), home.hidden | home.forgotten
        home.kept |= home.words() - of(masked, home.words()) if home.keeps else set()
        owed = home.kept | home.words()
        assert owed - of(home.hidden | self.forgotten, owed) <= found
        assert not of(masked, found)

    def push(self, home):
        home.machine.push()
        self.pushed |= home.words() - of(home.hidden, home.words())

    def pull(self, home):
        home.machine.pull()
        self.reader.pull()

    def hide_or_show(self, home):
        home.hidden ^= {
            self.pick(home.hidden if self.random.random() < 0.5 else ()) or self.pick(self.writers)
        }
        self.ever_hidden |= home.hidden
        self.exclude(home)

    def exclude(self, home):
        home.machine.text("config", "set", "exclude", *home.hidden or ["[]"])

    def forget(self, home):
        spoken = {session for session, words in home.live.items() if words}
        if session := self.pick(spoken - home.hidden - self.forgotten):
            self.push(home)
            home.machine.text("forget", session)
            self.push(home)
            home.forgotten.add(session)
            self.forgotten.add(session)

    # Mishaps.

    def kill(self, home):
        command = self.random.choice([["index"], ["sync", "push"], ["sync", "pull"]])
        self.append(home)
        killed_at(self.random.randrange(6), home.machine, *command)

    def lose_index(self, home):
        shutil.rmtree(home.machine.home / "index", ignore_errors=True)

    def back_up_or_restore(self, home):
        if not home.backup:
            copy = shutil.copytree(home.machine.home, self.fresh("backup"))
            home.backup = copy, set(home.kept), set(home.hidden)
            return
        copy, home.kept, home.hidden = home.backup
        replace_tree(home.machine.home, copy)
        self.lose_home(home)
        home.machine.pull()

    def clone(self, home):
        source = self.random.choice([other for other in self.homes if other is not home])
        for part in ("store", "home"):
            replace_tree(getattr(home.machine, part).resolve(), getattr(source.machine, part))
        home.live = {session: set(words) for session, words in source.live.items()}
        home.kept, home.hidden = set(source.kept), set(source.hidden)
        home.keeps = source.keeps
        self.lose_home(home)
        # A clone has its original's paths. Here it cannot, so it is filed under its own.
        for folder in home.machine.home.glob(f"*/{source.machine.places.store_name}"):
            folder.rename(folder.with_name(home.machine.places.store_name))
        (home.machine.home / "stores.json").unlink()
        self.lose_index(home)
        home.machine.text("index")

    def lose_home(self, home):
        """What only the home had goes with it, as a withdrawn session does."""
        self.pushed -= of(self.ever_hidden, self.pushed)
        home.backup = self.target_backup = None
        home.forgotten = set()

    def move(self, home):
        if self.random.random() < 0.5 and can_link():
            store = home.machine.store.resolve()
            store.symlink_to(store.rename(store.with_name(self.fresh("dotfiles").name)).name)
        else:
            home.folder, home.backup = home.folder.rename(self.fresh("user")), None
        home.machine = Syncing(home.folder)
        home.machine.text("index")

    def back_up_or_restore_target(self, _):
        self.deliver()
        if not self.target_backup:
            self.target_backup = (
                shutil.copytree(self.target, self.fresh("backup")),
                set(self.pushed),
            )
            return
        (copy, self.pushed), self.target_backup = self.target_backup, None
        replace_tree(self.target, copy)
        for home in self.homes:
            if home.forgotten:
                self.push(home)

    def delay(self, _):
        path = self.file()
        self.late.append((path, path.read_bytes()))
        if self.random.random() < 0.5:
            path.unlink()
        else:
            path.rename(path.with_name(f".{path.name}.icloud")).write_bytes(b"")

    def conflict(self, _):
        path = self.file()
        shutil.copy(path, self.conflicted(path))

    def deliver(self, _=None):
        for path, data in self.late:
            path.with_name(f".{path.name}.icloud").unlink(missing_ok=True)
            (self.conflicted(path) if path.exists() else path).write_bytes(data)
        self.late = []

    def conflicted(self, path):
        return path.with_stem(f"{path.stem} (conflicted copy {next(self.numbers)})")

    def file(self):
        """Names are random, so the order of writing is what a seed can repeat."""
        return self.random.choice(sorted(self.target.rglob("*.age"), key=os.path.getmtime))

    def settle(self):
        self.deliver()
        for home in self.homes:
            home.hidden = set()
            self.exclude(home)
        for home in self.homes * 2:
            self.push(home)


ACTIONS = {
    **dict.fromkeys((World.append, World.push, World.ask), 6),
    **dict.fromkeys((World.start, World.expire, World.stub, World.back_up_or_restore), 3),
    **dict.fromkeys((World.pull, World.hide_or_show, World.resume_elsewhere), 2),
    **dict.fromkeys((World.back_up_or_restore_target, World.delay), 2),
    **dict.fromkeys((World.forget, World.kill, World.lose_index, World.clone, World.move), 1),
    **dict.fromkeys((World.conflict, World.deliver), 1),
}


@pytest.mark.parametrize("seed", range(12))
def test_what_was_kept_or_pushed_is_answered_unless_forgotten(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(background, "start_indexing", lambda _: None)
    world = World(tmp_path, seed)
    for action in world.random.choices(list(ACTIONS), list(ACTIONS.values()), k=STEPS):
        home = world.random.choice(world.homes)
        print(action.__name__, world.homes.index(home))
        action(world, home)
    world.settle()

    newcomer = Syncing(tmp_path / "newcomer")
    shutil.copy(world.reader.home / "sync/key.txt", newcomer.places.make(newcomer.home / "sync"))
    for reader in (world.reader, newcomer.join(world.target, "newcomer")):
        reader.pull()
        found = answered(reader)
        assert world.pushed - of(world.forgotten, world.pushed) <= found
        assert not of(world.forgotten, found)
    for home in world.homes:
        world.ask(home)
