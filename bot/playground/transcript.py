"""The playground's chats on disk, in one SQLite file."""

import json
import logging
import sqlite3
from pathlib import Path

from bot.playground.errors import Unusable
from bot.playground.records import FORMAT, OLDER_FORMATS, Record, records, restore
from bot.playground.world import World

log = logging.getLogger(__name__)

# One process holds the file. A commit waits for no disk, yet outlives a killed process.
# What is deleted is overwritten, and its space given back.
_SETUP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
"""
_CREATE = f"""
BEGIN;
CREATE TABLE records (key TEXT PRIMARY KEY, body TEXT NOT NULL, content BLOB NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# An upsert keeps a row's place, which is the order of the chat.
_WRITE = "INSERT INTO records VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE SET body = excluded.body"
_ADVICE = "Delete it to start with empty chats."


class Transcript:
    """Fills an empty world from the file. `save` then writes what has changed."""

    def __init__(self, path: Path, world: World) -> None:
        self._path = path
        self._world = world
        self._failing = False
        # Most calls change nothing, and this tells so without a walk through every message.
        self._saved_state: tuple[float, ...] = ()
        path.touch(0o600)
        self._database = sqlite3.connect(path, timeout=0)
        try:
            self._load()
        except (sqlite3.Error, ValueError, LookupError, TypeError, Unusable) as error:
            self._database.close()
            raise _explained(path, error) from None

    def save(self) -> None:
        """A full disk does not stop the chat: a later save catches up."""
        world, updates = self._world, self._world.updates
        state = (
            world.revision,
            len(world.chats),
            updates.ids.last,
            len(updates.pending),
            world.ahead,
        )
        if state == self._saved_state:
            return
        try:
            self._write(list(records(world)))
        except sqlite3.Error as error:
            if not self._failing:
                log.warning("The playground's chats cannot be saved in %s: %s", self._path, error)
            self._failing = True
        else:
            self._saved_state, self._failing = state, False

    def close(self) -> None:
        self.save()
        self._database.close()

    def _load(self) -> None:
        self._database.executescript(_SETUP)
        [version] = self._database.execute("PRAGMA user_version").fetchone()
        if version == 0:
            self._database.executescript(_CREATE)
        elif version in OLDER_FORMATS:
            self._database.execute(f"PRAGMA user_version = {FORMAT}")
        elif version != FORMAT:
            raise Unusable(f"{self._path} is from another version of Lingxi. {_ADVICE}")
        restore(self._world, self._database.execute("SELECT * FROM records ORDER BY rowid"))
        self._stamps = {record.key: record.stamp for record in records(self._world)}

    def _write(self, current: list[Record]) -> None:
        stamps = {record.key: record.stamp for record in current}
        gone = self._stamps.keys() - stamps.keys()
        new = [r for r in current if r.key not in self._stamps or self._stamps[r.key] != r.stamp]
        with self._database as database:
            database.executemany("DELETE FROM records WHERE key = ?", [(key,) for key in gone])
            database.executemany(_WRITE, [(r.key, json.dumps(r.body()), r.content) for r in new])
        self._stamps = stamps
        if gone and not any(chat.posts for chat in self._world.chats.values()):
            # The chats were cleared, and the write-ahead log still holds their text.
            self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _explained(path: Path, error: Exception) -> Unusable:
    if isinstance(error, Unusable):
        return error
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
        return Unusable(
            f"Another Lingxi bot is already using {path.parent}: stop it, "
            "or give this one its own LINGXI_DATA_DIR."
        )
    if isinstance(error, sqlite3.OperationalError):
        return Unusable(f"LINGXI_DATA_DIR cannot be used: {path}: {error}.")
    return Unusable(f"{path} is damaged. {_ADVICE}")
