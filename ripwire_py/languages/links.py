"""How code in a language refers to other code."""

from typing import NamedTuple


class Links(NamedTuple):
    identifiers: frozenset[str] = frozenset({"identifier"})
