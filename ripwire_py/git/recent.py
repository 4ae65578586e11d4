"""The latest edits to some files. The walk ends at a date, so a long history costs nothing."""

import os
import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from ripwire_py.git.repository import Repository

_MAX_PATHSPECS = 100
_COMMITTER = re.compile(rb"^committer .*> (\d+) ", re.MULTILINE)
_RECORD = re.compile(rb"\n?:100\d+ 100\d+ (\w+) \w+ M\0([^\0]*)\0|([^\0]*)\0")


class Edit(NamedTuple):
    commit: str
    """Its short id and subject."""
    old_blob: str


def commit_time(repository: Repository, commit: str) -> int:
    found = _COMMITTER.search(repository.objects.read(commit))
    return int(found[1]) if found else 0


def edits_since(repository: Repository, tip: str, since: int, paths: Collection[str]) -> dict[str, list[Edit]]:
    """By path from the top level, newest first. A merged branch is one edit, whatever its commits did on the way."""
    walk = ("--first-parent", "-m", "--min-parents=1", f"--max-age={max(since, 0)}")
    output = ("--raw", "--no-abbrev", "--no-renames", "--diff-filter=M", "--no-color", "-z", "--format=%H %s")
    log = repository.git.run("log", *walk, *output, tip, "--", *(paths if len(paths) <= _MAX_PATHSPECS else ()))
    edits: dict[str, list[Edit]] = defaultdict(list)
    commit = ""
    for old, path, header in _RECORD.findall(log):
        if path:
            edits[os.fsdecode(path)].append(Edit(commit, old.decode()))
        elif name := re.match(rb"(\w{9})\w{31,}( .*)", header):
            commit = (name[1] + name[2]).decode(errors="replace")
    return edits
