"""The history of any commit, grown from a stored one where there is one to grow."""

from ripwire_py import progress
from ripwire_py.coupling.cache import Shelf, fingerprint
from ripwire_py.coupling.history import History
from ripwire_py.git import commits
from ripwire_py.git.repository import Repository

_SAVE_EVERY = 5000
_REWIND = 100
"""A history is also saved this far before its tip, where a rebase or another branch can start from it."""
_NEAR, _FAR = 300, -1


class Index:
    """A history is extended only along first parents, where that gives just what a fresh build would."""

    def __init__(self, repository: Repository, shelf: Shelf, max_files: int) -> None:
        self._repository = repository
        self._shelf = shelf
        self._max_files = max_files
        self.cut_points = frozenset(commits.cut_points(repository))
        self.partial = commits.is_partial(repository)
        self.flavour = fingerprint((max_files, sorted(self.cut_points), self.partial))
        """All that a history depends on besides its tip. Deepening a clone changes it."""

    def history(self, tip: str) -> History:
        return self._stored(tip) or self._grow(*self._nearest(tip), tip)

    def _stored(self, tip: str) -> History | None:
        fields = self._shelf.get(self.flavour + tip)
        return History.restored(fields) if fields else None

    def _nearest(self, tip: str) -> tuple[History, str]:
        names = self._shelf.names()
        for limit in (_NEAR, _FAR) if names else ():
            for commit in commits.first_parents(self._repository, tip, limit):
                if self.flavour + commit in names and (history := self._stored(commit)):
                    return history, commit
        return History(), ""

    def _grow(self, history: History, known: str, tip: str) -> History:
        parents = commits.graph(self._repository, tip, known)
        order = commits.landing_order(parents, tip)
        stops = _stops(parents, order)
        edits = commits.edits(self._repository, [commit for commit in order if len(parents[commit]) < 2])
        for commit in progress.track(order, len(order), "Reading history"):
            if len(parents[commit]) < 2:
                done = next(edits)
                history.learn(commit, [] if commit in self.cut_points else done, self._max_files)
            if commit in stops:
                self._shelf.put(self.flavour + commit, vars(history))
        return history


def _stops(parents: commits.Parents, order: list[str]) -> set[str]:
    """The first parents at which to save, so that an interrupt keeps most of the work."""
    line = order[-1:]
    while line and (first := parents[line[-1]][:1]) and first[0] in parents:
        line.append(first[0])
    on_line, step = set(line), max(_SAVE_EVERY, len(order) // 5)
    last_of_step = {position // step: commit for position, commit in enumerate(order) if commit in on_line}
    return {*last_of_step.values(), *line[_REWIND : _REWIND + 1]}
