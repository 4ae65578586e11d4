"""`[history]`: how rules are learned from git history, and how sure one must be to speak."""

from typing import Annotated

from ripwire_py.config.patterns import matcher
from ripwire_py.config.schema import HIGHER, LOWER, SettingError, Table

LOWEST_FLOOR = 0.3
"""Under this, nearly every pair of busy files is a rule."""


class Settings(Table):
    min_confidence: Annotated[float, HIGHER] = 0.6
    fail_confidence: Annotated[float, HIGHER] = 0.7
    min_support: Annotated[int, HIGHER] = 10
    max_commit_files: Annotated[int, LOWER] = 30
    recent_changes: int = 0
    examples: int = 3
    exclude: tuple[str, ...] = ()

    cosmetic_filter: Annotated[bool, HIGHER] = True
    key_filter: Annotated[bool, HIGHER] = True
    key_floor: Annotated[float, HIGHER] = 0.6
    key_min_support: Annotated[int, LOWER] = 5
    key_depth: int = 3
    max_keys: int = 64

    symbols: Annotated[bool, LOWER] = True
    symbol_min_support: Annotated[int, HIGHER] = 10
    symbol_window: Annotated[int, LOWER] = 5000
    max_change_symbols: Annotated[int, LOWER] = 50
    parse_budget_kb: Annotated[int, LOWER] = 1000

    def validate(self) -> None:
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
