"""Finding a repository, and the questions about it that every subject asks."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ripwire_py.errors import RipwireError
from ripwire_py.git.objects import FILE_MODE_PREFIX, Objects
from ripwire_py.git.process import Git, GitError, finish, split_records, stop_with

Entries = dict[str, str | None]
"""Blob ids by path from the top level; None where no regular file is."""

ON_DISK = "on disk"
"""Stands for the blob of a work tree file that has not been read yet."""


class NotARepositoryError(RipwireError):
    pass


class Status(NamedTuple):
    """What differs from HEAD, by path from the top level."""

    staged: Entries
    on_disk: list[str]
    """Files whose truth is in the work tree: unstaged, untracked or unmerged."""
    unmerged: list[str]


class Repository:
    def __init__(self, start: Path) -> None:
        if not start.is_dir():
            raise RipwireError(f"{start} is not a folder. Give a folder inside a git repository.")
        top, git_dir, common_dir, algorithm = _locate(start)
        self.top = Path(top)
        self.git_dir = Path(git_dir)
        """Private to this worktree."""
        self.common_dir = (start / common_dir).resolve()
        """Shared by all worktrees."""
        self.git = Git(top, self._inherited_index())
        self.objects = Objects(self.git, algorithm)
        self._scan: subprocess.Popen[bytes] | None = None

    def _inherited_index(self) -> str | None:
        """`git commit -a` and `git commit PATH` hand their hooks a temporary index, which is what gets committed."""
        name = os.environ.get("GIT_INDEX_FILE")
        if not name:
            return None
        index = (self.top / name).resolve()
        foreign = index.parent != self.git_dir.resolve() and (index.parent / "HEAD").exists()
        return str(index) if index.is_file() and not foreign else None

    def commit(self, ref: str) -> str | None:
        return self.git.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{ref}^{{commit}}")

    @cached_property
    def head(self) -> str | None:
        return self.commit("HEAD")

    @cached_property
    def branch(self) -> str | None:
        ref = self.git.ask("symbolic-ref", "--quiet", "HEAD")
        return ref and ref.removeprefix("refs/heads/")

    @property
    def shallow(self) -> bool:
        return (self.common_dir / "shallow").exists()

    @cached_property
    def merge_heads(self) -> list[str]:
        """The other parents of a merge in progress."""
        path = self.git_dir / "MERGE_HEAD"
        return path.read_text().split() if path.exists() else []

    def is_ancestor(self, commit: str, of: str) -> bool:
        return self.git.ask("merge-base", "--is-ancestor", commit, of) is not None

    def parents(self, commit: str) -> list[str]:
        """The parents that the commit records, even those that a shallow clone lacks."""
        header = self.objects.read(commit).partition(b"\n\n")[0]
        return [line[7:].decode() for line in header.split(b"\n") if line.startswith(b"parent ")]

    def start_status(self) -> "subprocess.Popen[bytes]":
        options = ("--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
        if self._scan is None:
            self._scan = self.git.start("status", *options)
            stop_with(self, self._scan)
        return self._scan

    @cached_property
    def status(self) -> Status:
        status = Status({}, [], [])
        for record in split_records(finish(self.start_status(), "status")):
            _note_status(status, record)
        return status

    def files(self, commit: str) -> dict[str, str]:
        """The blob of every regular file in a commit."""
        records = self.git.records("ls-tree", "-r", "-z", commit)
        entries = (record.partition("\t") for record in records if record.startswith(FILE_MODE_PREFIX))
        return {path: meta.rpartition(" ")[2] for meta, _, path in entries}

    def changes(self, old: str, new: str) -> Entries:
        """The entries of `new` that differ from those of `old`."""
        if old == new:
            return {}
        records = self.git.records("diff-tree", "-r", "-z", "--no-renames", "--no-abbrev", old, new)
        entries = zip((meta.split() for meta in records[::2]), records[1::2], strict=True)
        return {path: _blob(meta[1], meta[3]) for meta, path in entries}

    def attributes(self, paths: Iterable[str], names: Iterable[str]) -> Iterator[tuple[str, str, str]]:
        """Path, attribute and value, as `.gitattributes` sets them."""
        listing = b"".join(os.fsencode(path) + b"\0" for path in paths)
        records = self.git.records("check-attr", "-z", "--stdin", *names, stdin=listing) if listing else []
        return zip(records[::3], records[1::3], records[2::3], strict=True)


_opened_early: dict[Path, Repository] = {}


def open_early(start: Path) -> None:
    """Set git to scanning the work tree on another core while this process is still importing."""
    _opened_early[start] = repository = Repository(start)
    repository.start_status()


def open_repository(start: Path) -> Repository:
    return _opened_early.pop(start, None) or Repository(start)


def _locate(start: Path) -> list[str]:
    questions = ("--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-object-format")
    try:
        return os.fsdecode(Git(str(start)).run("rev-parse", *questions)).split("\n")[:4]
    except GitError as error:
        if "not a git repository" not in str(error) and "in a work tree" not in str(error):
            raise
        raise NotARepositoryError(
            f"{start} is not in the work tree of a git repository. Run `git init` there, or point -C at a repository."
        ) from None


def _blob(mode: str, oid: str) -> str | None:
    return oid if mode.startswith(FILE_MODE_PREFIX) else None


def _note_status(status: Status, record: str) -> None:
    if record.startswith("? "):
        status.on_disk.append(record[2:])
    elif record.startswith("u "):
        path = record.split(" ", 10)[10]
        status.on_disk.append(path)
        status.unmerged.append(path)
    elif record.startswith("1 "):
        _, states, _, _, index_mode, _, _, index_oid, path = record.split(" ", 8)
        if states[0] != ".":
            status.staged[path] = _blob(index_mode, index_oid)
        if states[1] != ".":
            status.on_disk.append(path)
