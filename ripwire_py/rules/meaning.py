"""Search by meaning: exact cosines between a query and every rule. This module imports the `semantic` extra."""

import sqlite3
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ripwire_py.rules.library import Library, loaded
from ripwire_py.rules.rule import Rule
from ripwire_py.semantic.encoder import Encoder, Vectors

_VIOLATION_SHARE = 0.5


class _Matrix(NamedTuple):
    rows: Mapping[int, int]
    """The row of each rule number."""
    numbers: list[int]
    vectors: Vectors


class Cosines:
    """Of one query with the rules that may be searched."""

    def __init__(self, matrix: _Matrix, query: Vectors) -> None:
        self._matrix = matrix
        self._values = matrix.vectors @ query

    def of(self, number: int) -> float:
        row = self._matrix.rows.get(number)
        return 0.0 if row is None else max(float(self._values[row]), 0.0)

    def best(self, count: int) -> list[int]:
        rows = np.argpartition(-self._values, count)[:count] if len(self._values) > count else range(len(self._values))
        return [self._matrix.numbers[row] for row in rows]


def cosines(rules: Library, connection: sqlite3.Connection, encoder: Encoder, query: str, allowed: str) -> Cosines:
    version = connection.execute("SELECT max(number) FROM rules").fetchone()
    key = (connection, version, encoder.fingerprint, allowed)
    if key not in rules.memo:
        rules.memo[key] = _matrix(rules, connection, encoder, allowed)
    return Cosines(rules.memo[key], encoder.encode(query))


def _matrix(rules: Library, connection: sqlite3.Connection, encoder: Encoder, allowed: str) -> _Matrix:
    """A query often describes the mistake and not the rule, so the example of a violation counts too."""
    within = allowed and f"AND number IN ({allowed})"
    query = f"SELECT number, rule FROM rules JOIN texts USING (number) WHERE searched {within}"
    found: dict[int, Rule] = {number: loaded(text) for number, text in connection.execute(query)}
    texts = [f"{rule.gist} {rule.details.get('rationale', '')}".strip() for rule in found.values()]
    examples = [rule.details.get("violation", text) for rule, text in zip(found.values(), texts, strict=True)]
    both = encoder.embed(texts + examples, rules.cache_folder)
    summed = both[: len(texts)] + _VIOLATION_SHARE * both[len(texts) :]
    vectors = summed / np.linalg.norm(summed, axis=1, keepdims=True)
    return _Matrix({number: row for row, number in enumerate(found)}, list(found), vectors)
