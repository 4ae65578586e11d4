"""The past of single files, as healing needs it. Paths are from the top level."""

from ripwire_py.git.repository import Repository

MAX_VERSIONS = 400


def edits(repository: Repository, tip: str, path: str) -> list[tuple[str, str]]:
    """Parent and commit of the latest commits that changed a file, newest first."""
    log = repository.git.run("log", f"--max-count={MAX_VERSIONS}", "--format=%H %P", tip, "--", path)
    lines = (line.split() for line in log.decode().splitlines())
    return [(parent, commit) for commit, *parents in lines for parent in parents]


def first_mention(repository: Repository, tip: str, path: str, text: str) -> str | None:
    """The oldest commit that added this text to a file."""
    commits = repository.git.run("log", "--format=%H", f"-S{text}", tip, "--", path).decode().split()
    return commits[-1] if commits else None


def earlier_paths(repository: Repository, tip: str, path: str) -> set[str]:
    """Every path that git finds this file under in its history."""
    options = ("--follow", "--name-only", "--format=", "-z")
    return {name.strip("\n") for name in repository.git.records("log", *options, tip, "--", path)}
