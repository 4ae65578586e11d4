"""A rule says that when its trigger changes, so does its companion. Its confidence is a Wilson lower bound."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

_Z = 1.96


class Rule(NamedTuple):
    trigger: str
    companion: str
    """Both are root-relative paths, or both are symbol ids."""
    confidence: float
    total_changes: int
    commits: tuple[str, ...]
    """Those that changed both, newest first."""

    @property
    def co_changes(self) -> int:
        return len(self.commits)

    @property
    def rank(self) -> tuple[float, int, str, str]:
        """Sorts the strongest first."""
        return -self.confidence, -self.co_changes, self.companion, self.trigger


def wilson(hits: float, total: float) -> tuple[float, float]:
    """The lower and the upper end of the 95% interval for a share."""
    if not total:
        return 0.0, 1.0
    share, spread = min(hits / total, 1.0), _Z * _Z / total
    middle, reach = share + spread / 2, _Z * ((share * (1 - share) + spread / 4) / total) ** 0.5
    return max(0.0, (middle - reach) / (1 + spread)), min(1.0, (middle + reach) / (1 + spread))


class Scale:
    """Scores companions against the changes of one trigger. With a half-life, each counts less than the next."""

    def __init__(self, changes: Sequence[int], half_life: int) -> None:
        decay = 0.5 ** (1 / half_life) if half_life else 1.0
        self.weights = {position: decay**age for age, position in enumerate(sorted(changes, reverse=True))}
        self.total = sum(self.weights.values())

    def confidence(self, together: Iterable[int]) -> float:
        return wilson(sum(map(self.weights.__getitem__, together)), self.total)[0]

    def could_reach(self, floor: float, missed: Iterable[int]) -> bool:
        """Whether a companion that was absent from these changes would reach the floor by being in all the others."""
        return wilson(max(0.0, self.total - sum(map(self.weights.__getitem__, missed))), self.total)[0] >= floor
