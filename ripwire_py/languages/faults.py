"""How a language handles errors and marks work as not done."""

from typing import NamedTuple


class Faults(NamedTuple):
    handlers: frozenset[str] = frozenset()
