"""Whole histories: the order of their commits, and the files that each one touched. Paths are from the top level."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ripwire_py.git.objects import FILE_MODE_PREFIX
from ripwire_py.git.process import failure, finish, split_records
from ripwire_py.git.repository import Repository

Parents = Mapping[str, Sequence[str]]

_BATCH = 250
_MAX_PROCESSES = 4
_SIMILAR, _EQUAL = ("-M", "-l400"), ("-M100%",)
# A partial clone would otherwise download what it lacks, and `git replace` would give one commit two histories.
_AS_STORED = ("--no-replace-objects", "-c", "protocol.allow=never")
_PARTIAL = re.compile(rb"^\s*(promisor\s*=\s*true|partialclone\s*=)", re.IGNORECASE | re.MULTILINE)


class Edit(NamedTuple):
    """One regular file in one commit. The path and the blob are empty on the side where it does not exist."""

    old_path: str
    path: str
    old_blob: str
    blob: str


def is_partial(repository: Repository) -> bool:
    """Whether old file contents may be missing by design."""
    return bool(_PARTIAL.search(_git_file(repository, "config")))


def cut_points(repository: Repository) -> list[str]:
    """The commits at which a shallow clone ends. They seem to add every file."""
    return sorted(_git_file(repository, "shallow").decode().split())


def _git_file(repository: Repository, name: str) -> bytes:
    with suppress(FileNotFoundError):
        return (repository.common_dir / name).read_bytes()
    return b""


def _rev_list(repository: Repository, *options: str) -> list[str]:
    return finish(repository.git.start(*_AS_STORED, "rev-list", *options, "--"), "rev-list").decode().splitlines()


def first_parents(repository: Repository, tip: str, limit: int) -> list[str]:
    return _rev_list(repository, "--first-parent", f"--max-count={limit}", tip)


def graph(repository: Repository, tip: str, known: str = "") -> dict[str, list[str]]:
    """The parents of each commit that `tip` has and `known` lacks: newest first, and none after its parent."""
    listing = _rev_list(repository, "--parents", "--date-order", tip, *([f"^{known}"] if known else []))
    return {commit: parents for commit, *parents in map(str.split, listing)}


def landing_order(parents: Parents, tip: str) -> list[str]:
    """Oldest first, each branch just before its merge. So the order of a first parent starts that of its child."""
    order: dict[str, None] = {}
    pending = [tip] if tip in parents else []
    while pending:
        waiting = next((p for p in parents[pending[-1]] if p in parents and p not in order), None)
        if waiting:
            pending.append(waiting)
        else:
            order[pending.pop()] = None
    return list(order)


def edits(repository: Repository, commits: Sequence[str]) -> Iterator[list[Edit]]:
    """What each of these commits, none of them a merge, did to regular files."""
    batches = [commits[start : start + _BATCH] for start in range(0, len(commits), _BATCH)]
    if len(batches) < 2:
        yield from _batch(repository, commits)
        return
    from concurrent.futures import ThreadPoolExecutor

    width = min(os.cpu_count() or 1, _MAX_PROCESSES)
    with ThreadPoolExecutor(width) as pool:
        # Only a few batches are under way at a time, so memory does not grow with the history.
        running = [pool.submit(_batch, repository, batch) for batch in batches[:width]]
        for upcoming in range(width, len(batches) + width):
            done = running.pop(0).result()
            running += [pool.submit(_batch, repository, batch) for batch in batches[upcoming : upcoming + 1]]
            yield from done


def _batch(repository: Repository, commits: Sequence[str]) -> list[list[Edit]]:
    """Git stops at a commit whose contents it cannot read. There it can still find the renames that edited nothing."""
    found: list[list[Edit]] = []
    if commits and not is_partial(repository):
        while len(found := found + _diff(repository, commits[len(found) :], _SIMILAR)) < len(commits):
            found += _diff(repository, commits[len(found) :][:1], _EQUAL)
    return found or (_diff(repository, commits, _EQUAL) if commits else [])


def _diff(repository: Repository, commits: Sequence[str], renames: tuple[str, ...]) -> list[list[Edit]]:
    options = ("--stdin", "-r", "-z", "--root", "--always", "--no-abbrev", *renames)
    process = repository.git.start(*_AS_STORED, "diff-tree", *options)
    output, complaint = process.communicate("".join(f"{commit}\n" for commit in commits).encode())
    found = _parse(iter(split_records(output)))
    if renames == _EQUAL and (process.returncode or len(found) != len(commits)):
        raise failure("diff-tree", complaint)
    if process.returncode < 0:
        raise failure("diff-tree", b"it was killed")
    return found


def _parse(records: Iterator[str]) -> list[list[Edit]]:
    found: list[list[Edit]] = []
    for record in records:
        if not record.startswith(":"):
            found.append([])
            continue
        old_mode, mode, old_blob, blob, status = record[1:].split()
        old_path = next(records, "")
        path = next(records, "") if status[0] == "R" else old_path
        was, now = old_mode.startswith(FILE_MODE_PREFIX), mode.startswith(FILE_MODE_PREFIX)
        if was or now:
            found[-1].append(Edit(old_path * was, path * now, old_blob * was, blob * now))
    return found


def subject(repository: Repository, commit: str) -> str:
    message = repository.objects.read(commit).partition(b"\n\n")[2]
    return message.strip().partition(b"\n")[0].strip().decode(errors="replace")
