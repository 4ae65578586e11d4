"""What the HTML report asks of the history: how one file's lines came and went, and how often each file changed."""

from collections import Counter
from typing import NamedTuple

from ripwire_py.git.repository import Repository

MAX_COMMITS = 5000

_PATCH = ("--patch", "--unified=0", "--text", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--root")


class LineEdit(NamedTuple):
    commit: str
    time: int
    removed: list[str]
    added: list[str]


def line_edits(repository: Repository, tip: str, path: str) -> list[LineEdit]:
    """The edits to a file along the first parents of `tip`, oldest first, so that they add up to the file."""
    walk = ("--first-parent", "-m", "--reverse", "--format=commit %H %ct")
    log = repository.git.run("log", *walk, *_PATCH, tip, "--", path).decode(errors="replace")
    edits: list[LineEdit] = []
    for line in log.split("\n"):
        if line.startswith("commit "):
            _, commit, time = line.split()
            edits.append(LineEdit(commit, int(time), [], []))
        elif line.startswith(("+", "-")) and not line.startswith(("+++ ", "--- ")):
            (edits[-1].added if line[0] == "+" else edits[-1].removed).append(line[1:])
    return edits


def commits_per_file(repository: Repository, tip: str, days: int, folder: str) -> Counter[str]:
    """Over the days before `tip` was committed, by path from the top level."""
    end = int(repository.git.run("log", "-1", "--format=%ct", tip, "--"))
    window = (f"--max-age={max(0, end - days * 86400)}", f"--max-count={MAX_COMMITS}", "--no-merges")
    names = ("--name-only", "--no-renames", "--root", "--format=", "-z")
    return Counter(repository.git.records("log", *window, *names, tip, "--", folder or "."))
