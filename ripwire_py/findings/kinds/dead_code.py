"""Symbols that this change left without any use."""

from collections.abc import Iterator

from ripwire_py.findings.finding import Evidence, Finding
from ripwire_py.findings.kind import Comparison, Kind, Reading
from ripwire_py.findings.liveness import Liveness, is_inside
from ripwire_py.findings.touched import touched
from ripwire_py.identity.change import Change
from ripwire_py.index.graph import FEW_FILES, graph_of
from ripwire_py.index.names import links_of
from ripwire_py.index.paths import is_test
from ripwire_py.index.project import Project
from ripwire_py.index.references import REFERENCES, Mention
from ripwire_py.index.snapshot import Snapshot
from ripwire_py.index.symbol import Symbol


def _detect(comparison: Comparison) -> Iterator[Finding]:
    change = comparison.change
    suspects: dict[Symbol, Evidence | None] = dict.fromkeys(change.pairing.appeared)
    suspects |= {symbol: use for symbol, use in _abandoned(change) if symbol not in suspects}
    liveness = Liveness(change.after)
    dead: set[str] = set()
    for symbol in sorted(suspects, key=lambda symbol: (symbol.path, symbol.start, -symbol.end)):
        use, holders = suspects[symbol], graph_of(change.after).names.file(symbol.path).around(symbol.parent)
        covered = f"{symbol.path}::{symbol.family}" in dead or any(holder.id in dead for holder in holders)
        if not covered and liveness.is_dead(symbol, had_use=use is not None):
            dead |= {symbol.id, f"{symbol.path}::{symbol.family}"}
            why = f"this change removed its last use, in {use.path}" if use else "it is new and nothing uses it"
            yield comparison.finding(DEAD_CODE, symbol, why)


def _abandoned(change: Change) -> Iterator[tuple[Symbol, Evidence]]:
    """The symbols that lost a use, as they are now, each with that use."""
    files = touched(change)
    change.before.prepare(REFERENCES, files.before)
    change.after.prepare(REFERENCES, files.after)
    for path in files.before:
        for mention in _dropped(change, path):
            for symbol in _meant(change, path, mention):
                # Library code that loses its test has not lost its users.
                if not (symbol.public and is_test(path) and not is_test(symbol.path)):
                    yield symbol, Evidence(path, mention.line, mention.name)


def _dropped(change: Change, path: str) -> list[Mention]:
    """One mention for each name and receiver that a file has fewer of than it had."""
    old, successor = graph_of(change.before).names.file(path).references, change.renames.get(path, path)
    rows = graph_of(change.after).names.file(successor).references.rows if change.after.exists(successor) else {}
    dropped: dict[tuple[str, ...], Mention] = {}
    for name in (name for name, earlier in old.rows.items() if len(earlier) > len(rows.get(name, ()))):
        kept = {Mention(name, *row)[2:4] for row in rows.get(name, ())}
        dropped |= {(name, *m[2:4]): m for m in old.of(name) if (m.holder, m.receiver) not in kept}
    return list(dropped.values())


def _meant(change: Change, path: str, mention: Mention) -> list[Symbol]:
    found = graph_of(change.before).resolver.resolve(path, mention.holder, mention.receiver, mention.name)
    if found is None and mention.name not in links_of(path).stock_members:
        names = graph_of(change.before).names
        paths = names.mentioning(mention.name, path)
        named = names.named(mention.name, paths) if len(paths) <= FEW_FILES else []
        found = [symbol for symbol in named if symbol.type == "method"]
    outside = (old for old in found or () if not (old.path == path and is_inside(mention.holder, old)))
    present = (_now(change, old) for old in outside)
    return [symbol for symbol in present if symbol and not change.after.facts(symbol.path).generated]


def _now(change: Change, old: Symbol) -> Symbol | None:
    pair = change.pairing.became(old.id)
    symbol = pair.new if pair else change.after.symbol(old.id)
    return symbol if symbol and change.after.judged([symbol.path]) else None


def _read(kind: Kind, project: Project, snapshot: Snapshot, targets: tuple[str, ...]) -> Reading | None:
    liveness = Liveness(snapshot)
    verdicts = [symbol and liveness.is_dead(symbol, had_use=True) for symbol in map(snapshot.symbol, targets)]
    return None if None in verdicts else Reading(0, any(verdicts))


DEAD_CODE = Kind(
    name="dead-code",
    measure="none: the symbol is newly unreferenced",
    why="Code that nothing runs is still read, searched and kept up.",
    remedy="Delete it, or add the call that is missing.",
    level="warn",
    detect=_detect,
    read=_read,
)
KINDS = (DEAD_CODE,)
