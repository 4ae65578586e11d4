"""The disposable cache. Whatever is wrong with it costs time and never changes an answer."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ripwire_py.errors import RipwireError

T = TypeVar("T")

DEFAULT_LIMIT_MB = 1024
_BUSY_SECONDS = 5


class Database:
    """One SQLite file of the cache. A new `version` starts an empty file and drops the older ones."""

    def __init__(self, folder: Path, name: str, version: str, schema: str) -> None:
        self._name = name
        self._path = folder / f"{name}-{version}.sqlite"
        self._schema = schema
        self._connection: sqlite3.Connection | None = None
        self._shared = True

    def use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run `work`, and if the shared file fails, run it again on a private, empty database.

        So `work` must store whatever it finds missing before it queries. It commits with `with connection:`.
        """
        if self._shared:
            try:
                self._connection = self._connection or self._open_shared()
                return work(self._connection)
            except (sqlite3.Error, _UnusableError) as error:
                self._go_private(error)
        try:
            self._connection = self._connection or self._connect("")
            return work(self._connection)
        except sqlite3.Error as error:
            raise RipwireError(f"cannot build the {self._name} index: {error}. Free some disk space.") from error

    def discard(self) -> None:
        """Delete the file, so that the next use starts afresh."""
        self._connection = None
        self._delete(f"{self._path.name}*")

    def _open_shared(self) -> sqlite3.Connection:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            size = self._path.stat().st_size if self._path.exists() else None
        except OSError as error:
            raise _UnusableError from error
        if size is None or size > _limit_bytes():
            self._delete(f"{self._name}-*.sqlite*", spare=self._path.name if size is None else "")
        return self._connect(self._path)

    def _connect(self, path: Path | str) -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False)
        connection.executescript(f"PRAGMA synchronous=OFF; PRAGMA journal_mode=WAL; {self._schema}")
        return connection

    def _go_private(self, error: Exception) -> None:
        self._shared = False
        self._connection = None
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            self.discard()

    def _delete(self, pattern: str, spare: str = "") -> None:
        with suppress(OSError):
            for file in self._path.parent.glob(pattern):
                if not (spare and file.name.startswith(spare)):
                    file.unlink()


class _UnusableError(Exception):
    """The cache folder cannot be used at all."""


def _limit_bytes() -> int:
    megabytes = os.environ.get("RIPWIRE_CACHE_MB") or str(DEFAULT_LIMIT_MB)
    if not megabytes.isdecimal():
        raise RipwireError(f"RIPWIRE_CACHE_MB is '{megabytes}'. Set it to a whole number of megabytes.")
    return int(megabytes) * 1_000_000
