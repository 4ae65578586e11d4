"""Which files changed in which commits. A file is a number that it keeps through renames."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ripwire_py.coupling.rules import confidence
from ripwire_py.git.commits import Edit

_MAX_REFACTORING = 300
"""A commit with more files than this is not searched for where a new file's code came from."""


class History:
    """It only grows, one commit at a time, and holds nothing that `marshal` cannot store."""

    def __init__(self) -> None:
        self.seen = 0
        """How many commits it was given."""
        self.too_large = 0
        self.commits: list[str] = []
        """The commits that count, oldest first. A position is an index here."""
        self.changed: list[tuple[int, ...]] = []
        """The files that changed at each position."""
        self.files: dict[str, int] = {}
        """By path from the top level. A former path stays, for the branches that have not seen the rename."""
        self.names: list[str] = []
        """The latest path of each file; empty once it is deleted."""
        self.former: dict[int, list[str]] = {}
        self.arrivals: dict[int, tuple[int, str]] = {}
        """For a file that a commit added which was too large to count, the next position and that commit."""

    @classmethod
    def restored(cls, fields: dict[str, object]) -> "History":
        history = cls()
        vars(history).update(fields)
        return history

    def learn(self, commit: str, edits: Sequence[Edit], max_files: int) -> None:
        """Every commit moves names, but only a small one teaches. A deletion or a bare rename is not a change."""
        self.seen += 1
        first_new = len(self.names)
        changed = {file for edit in edits if (file := self._follow(edit)) is not None and edit.blob != edit.old_blob}
        if len(edits) > max_files:
            self.too_large += 1
            added = range(first_new, len(self.names)) if len(edits) <= _MAX_REFACTORING else ()
            self.arrivals |= dict.fromkeys(added, (len(self.commits), commit))
        elif changed:
            self.commits.append(commit)
            self.changed.append(tuple(changed))

    def _follow(self, edit: Edit) -> int | None:
        file = self.files.get(edit.old_path or edit.path)
        if not edit.path:
            if file is not None and self.names[file] == edit.old_path:
                self._name(file, "")
            return None
        # Two branches may add the same file; but a path that was deleted or left behind starts a new one.
        if file is None or (not edit.old_path and self.names[file] != edit.path):
            file = len(self.names)
            self.names.append(edit.path)
        elif edit.old_path != edit.path or not self.names[file]:
            self._name(file, edit.path)
        self.files[edit.path] = file
        return file

    def _name(self, file: int, path: str) -> None:
        old, self.names[file] = self.names[file], path
        if old and old != path:
            self.former.setdefault(file, []).append(old)

    def paths(self, file: int) -> list[str]:
        """Every path that the file has had, the latest first."""
        return [path for path in (self.names[file], *reversed(self.former.get(file, ()))) if path]

    def positions(self, files: Iterable[int]) -> dict[int, list[int]]:
        """Where each of these files changed, oldest first."""
        found: dict[int, list[int]] = {file: [] for file in files}
        wanted = set(found)
        for position, changed in enumerate(self.changed if wanted else ()):
            if not wanted.isdisjoint(changed):
                for file in wanted.intersection(changed):
                    found[file].append(position)
        return found

    def beside(self, positions: Iterable[int]) -> dict[int, list[int]]:
        """Each file that changed at some of these positions, with those."""
        found = defaultdict(list)
        for position in positions:
            for file in self.changed[position]:
                found[file].append(position)
        return found

    def scored(self, positions: list[int], floor: float) -> Iterator[tuple[int, float, list[int]]]:
        """File, confidence and shared positions for each file that reaches the floor, the trigger included."""
        total = len(positions)
        for file, together in self.beside(positions).items():
            if len(together) >= floor * total and (score := confidence(len(together), total)) >= floor:
                yield file, score, together

    def newest_first(self, positions: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.commits[position] for position in sorted(positions, reverse=True))
