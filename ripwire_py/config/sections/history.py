"""`[history]`: how rules are learned from git history, and how sure one must be to speak."""

from dataclasses import dataclass, field

from ripwire_py.config.patterns import matcher
from ripwire_py.config.schema import SettingError

LOWEST_FLOOR = 0.3
"""Under this, nearly every pair of busy files is a rule."""

_HIGHER, _LOWER = {"looser": "higher"}, {"looser": "lower"}


@dataclass(frozen=True)
class Settings:
    min_confidence: float = field(default=0.6, metadata=_HIGHER)
    fail_confidence: float = field(default=0.7, metadata=_HIGHER)
    min_support: int = field(default=10, metadata=_HIGHER)
    max_commit_files: int = field(default=30, metadata=_LOWER)
    recent_changes: int = 0
    examples: int = 3
    exclude: tuple[str, ...] = ()

    cosmetic_filter: bool = field(default=True, metadata=_HIGHER)
    key_filter: bool = field(default=True, metadata=_HIGHER)
    key_floor: float = field(default=0.6, metadata=_HIGHER)
    key_min_support: int = field(default=5, metadata=_LOWER)
    key_depth: int = 3
    max_keys: int = 64

    symbols: bool = field(default=True, metadata=_LOWER)
    symbol_min_support: int = field(default=10, metadata=_HIGHER)
    symbol_window: int = field(default=5000, metadata=_LOWER)
    max_change_symbols: int = field(default=50, metadata=_LOWER)
    parse_budget_kb: int = field(default=1000, metadata=_LOWER)

    def __post_init__(self) -> None:
        matcher(self.exclude)
        for name in ("min_confidence", "fail_confidence", "key_floor"):
            if not LOWEST_FLOOR <= (value := getattr(self, name)) <= 1:
                raise SettingError(f"'history.{name}' is {value:g}. Make it a number from {LOWEST_FLOOR} to 1.")
        if 0 < self.recent_changes < max(self.min_support, self.symbol_min_support):
            raise SettingError(
                "'history.recent_changes' is under the support that a rule needs. Raise it, or make it 0."
            )
        for name, least in (("max_commit_files", 2), ("examples", 1), ("key_depth", 1)):
            if (value := getattr(self, name)) < least:
                raise SettingError(f"'history.{name}' is {value}. Make it {least} or more.")
