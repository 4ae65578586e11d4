"""The files that came and went in history. Paths are from the top level."""

from collections.abc import Iterable

from ripwire_py.git.repository import Repository


def turnover(repository: Repository, tip: str, known: Iterable[str]) -> list[tuple[str, str, str]]:
    """Commit, `A` or `D`, and path, for the commits that deleted a file and that no known commit reaches."""
    options = ("--diff-filter=AD", "--no-renames", "--no-abbrev", "--raw", "-z", "--format=%H", "--ignore-missing")
    records = iter(repository.git.records("log", *options, tip, *(f"^{commit}" for commit in known), "--"))
    events, commit = [], ""
    for record in records:
        if record.lstrip().startswith(":"):
            events.append((commit, record[-1], next(records)))
        else:
            commit = record.strip()
    deleting = {commit for commit, status, _ in events if status == "D"}
    return [event for event in events if event[0] in deleting]
