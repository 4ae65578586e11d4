"""The past of single files, as healing needs it. Paths are from the top level."""

from collections.abc import Iterator

from ripwire_py.git.repository import Repository

MAX_VERSIONS = 400


class Edits:
    """Parent and commit of the commits that changed a file, newest first; or only those along the first parents.

    The answer is usually among the first few, and git walks on until it has as many as it was asked for.
    """

    def __init__(self, repository: Repository, tip: str, path: str, *, mainline: bool) -> None:
        self._git = repository.git
        self._arguments = ("--format=%H %P", *(["--first-parent"] if mainline else []), tip, "--", path)
        self._parents = 1 if mainline else None
        self._commits: list[list[str]] = []
        self._asked = 0

    def __iter__(self) -> Iterator[tuple[str, str]]:
        for position in range(MAX_VERSIONS):
            if position == self._asked:
                self._asked = min(1 + 20 * position, MAX_VERSIONS)
                log = self._git.run("log", f"--max-count={self._asked}", *self._arguments)
                self._commits = [line.split() for line in log.decode().splitlines()]
            if position == len(self._commits):
                return
            commit, *parents = self._commits[position]
            yield from ((parent, commit) for parent in parents[: self._parents])


def first_mention(repository: Repository, tip: str, path: str, text: str) -> str | None:
    """The oldest commit that added this text to a file."""
    commits = repository.git.run("log", "--format=%H", f"-S{text}", tip, "--", path).decode().split()
    return commits[-1] if commits else None


def earlier_paths(repository: Repository, tip: str, path: str) -> set[str]:
    """Every path that git finds this file under in its history."""
    options = ("--follow", "--name-only", "--format=", "-z")
    return {name.strip("\n") for name in repository.git.records("log", *options, tip, "--", path)}
