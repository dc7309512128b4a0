"""The SQLite record of finished shards. docs/jobs.md has the format."""

import contextlib
import json
import os
import re
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from calsynth.jobs.shards import Finished
from calsynth.model.errors import InputError, listing
from calsynth.model.files import FilePath, is_database
from calsynth.model.formats import LEDGER_FORMAT

_APPLICATION_ID = int.from_bytes(b"CALS")
_BUSY_SECONDS = 30
_COLUMNS = "(number INTEGER PRIMARY KEY, result TEXT NOT NULL, cpu_seconds REAL NOT NULL, checksum INTEGER NOT NULL)"
_SCHEMA = (
    "CREATE TABLE work (identity TEXT NOT NULL)",
    f"CREATE TABLE shards {_COLUMNS}",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {LEDGER_FORMAT}",
)


class Ledger:
    """With an identity, opens or starts the ledger of that work. Without one, opens any ledger that exists.

    A file that is refused is left as it was.
    """

    def __init__(self, path: FilePath, identity: Mapping[str, Any] | None = None) -> None:
        self._path = path
        if identity is None and not os.path.exists(path):
            raise InputError(f"cannot read {path}: no such file")
        if os.path.exists(path) and not os.path.isfile(path):
            raise InputError(f"the ledger {path} must be an ordinary file")
        with self._explained("open"), contextlib.ExitStack() as on_failure:
            self._database = sqlite3.connect(Path(path).absolute(), timeout=_BUSY_SECONDS, isolation_level=None)
            on_failure.callback(self.close)
            if identity is not None and self._is_blank():
                self._start(identity)
            self.identity = self._checked_identity()
            if identity is not None:
                self._refuse_other_work(json.loads(_compact(identity)))
            on_failure.pop_all()

    def searches(self) -> list[int]:
        """The versions of the search that it has a table for."""
        with self._explained("read"):
            names = self._database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        matches = (re.fullmatch("shards_([1-9][0-9]{0,5})", str(name)) for (name,) in names)
        return sorted({1, *(int(match[1]) for match in matches if match)})

    def finished(self, search: int = 1) -> dict[int, Finished]:
        shards = {}
        with self._explained("read"):
            rows = self._database.execute(f"SELECT number, result, cpu_seconds, checksum FROM {_table(search)}")
            for number, text, cpu_seconds, checksum in rows.fetchall():
                if checksum != _checksum(number, text) or not isinstance(cpu_seconds, float):
                    raise self._damaged(f"shard {number} does not match its checksum")
                shards[number] = Finished(number, json.loads(text), cpu_seconds)
        return shards

    def add(self, shards: Iterable[Finished], search: int = 1) -> None:
        """All of them or none. A shard that another run has recorded meanwhile keeps its first result."""
        with self._explained("write"), self._transaction():
            self._database.execute(f"CREATE TABLE IF NOT EXISTS {_table(search)} {_COLUMNS}")
            for shard in shards:
                text = json.dumps(shard.result, separators=(",", ":"))
                row = shard.number, text, shard.cpu_seconds, _checksum(shard.number, text)
                self._database.execute(f"INSERT OR IGNORE INTO {_table(search)} VALUES (?, ?, ?, ?)", row)

    def close(self) -> None:
        self._database.close()

    def _value(self, query: str) -> Any:
        return (self._database.execute(query).fetchone() or [None])[0]

    def _is_blank(self) -> bool:
        # SQLite takes any file of one byte for an empty database.
        return not self._value("PRAGMA schema_version") and not os.path.getsize(self._path)

    def _start(self, identity: Mapping[str, Any]) -> None:
        with self._transaction():
            if not self._value("PRAGMA schema_version"):  # Another run may have been first.
                for statement in _SCHEMA:
                    self._database.execute(statement)
                self._database.execute("INSERT INTO work VALUES (?)", [_compact(identity)])

    def _checked_identity(self) -> dict[str, Any]:
        if self._value("PRAGMA application_id") != _APPLICATION_ID:
            raise InputError(f"{self._path} is not a calsynth ledger")
        if (version := self._value("PRAGMA user_version")) != LEDGER_FORMAT:
            raise InputError(f"the ledger {self._path} has format {version}, and this calsynth reads {LEDGER_FORMAT}")
        if self._value("PRAGMA quick_check(1)") != "ok":
            raise self._damaged("it fails SQLite's integrity check")
        with contextlib.suppress(TypeError, ValueError):
            if isinstance(identity := json.loads(self._value("SELECT identity FROM work")), dict):
                return identity
        raise self._damaged("it does not say what work it records")

    def _refuse_other_work(self, identity: Mapping[str, Any]) -> None:
        differences = _differences(self.identity, identity)
        # What a board is called has no bearing on the work.
        if keys := [key for key in differences if not key.startswith("question.puzzle.name")]:
            raise InputError(f"the ledger {self._path} is from other work: it differs in {listing(keys)}")

    def _damaged(self, how: str) -> InputError:
        return InputError(f"the ledger {self._path} is damaged, and has been left as it is: {how}")

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    @contextlib.contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise InputError(f"{self._path} is not a calsynth ledger") from error
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
                raise self._damaged(str(error)) from error
            raise InputError(f"cannot {action} the ledger {self._path}: {error}") from error
        except UnicodeDecodeError as error:  # SQLite's own message quotes the damage.
            raise self._damaged("its schema is unreadable") from error


def stored_identity(path: FilePath | None) -> dict[str, Any]:
    """That of the work which a ledger records. Empty if there is no ledger yet."""
    if path is None or not is_database(path):
        return {}
    with contextlib.closing(Ledger(path)) as ledger:
        return ledger.identity


def _table(search: int) -> str:
    return "shards" if search == 1 else f"shards_{search}"


def _compact(identity: Mapping[str, Any]) -> str:
    return json.dumps(dict(identity), separators=(",", ":"))


def _checksum(number: int, text: object) -> int:
    return zlib.crc32(f"{number} {text}".encode())


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for key in {**old, **new}:
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from (f"{key}.{inner}" for inner in _differences(old[key], new[key]))
        elif old.get(key) != new.get(key):
            values = old.get(key), new.get(key)
            is_short = all(isinstance(value, int | str) and len(str(value)) < 30 for value in values)
            yield "{} ({} there, and {} here)".format(key, *values) if is_short else key
