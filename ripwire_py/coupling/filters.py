"""Telling from an edit's content that it needs no companion. In doubt the hole stands."""

from ripwire_py.coupling import documents
from ripwire_py.coupling.cosmetic import is_cosmetic
from ripwire_py.coupling.files import Coupling
from ripwire_py.coupling.keys import NON_PREDICTIVE, key_records
from ripwire_py.coupling.rules import COSMETIC, KEYS, Hole
from ripwire_py.identity.change import Change


def filtered(coupling: Coupling, change: Change, path: str, holes: list[Hole]) -> list[Hole]:
    """The holes of one trigger, which come under its old path and leave under `path`."""
    settings, old = coupling.settings, holes[0].rule.trigger
    # A file that was only named may be given any edit.
    if settings.cosmetic_filter and path in change.paths and is_cosmetic(change.before, old, change.after, path):
        holes = [hole._replace(suppressed=COSMETIC) for hole in holes]
    elif settings.key_filter and documents.is_document(old) and documents.is_document(path):
        before = documents.values(old, change.before.read(old), settings.key_depth)
        keys = documents.changed_keys(before, documents.values(path, change.after.read(path), settings.key_depth))
        holes = [_by_keys(coupling, hole, keys) for hole in holes] if keys and len(keys) <= settings.max_keys else holes
    return [hole._replace(rule=hole.rule._replace(trigger=path)) for hole in holes]


def _by_keys(coupling: Coupling, hole: Hole, keys: list[str]) -> Hole:
    records = tuple(key_records(coupling, hole.rule, keys))
    cleared = {record.verdict for record in records} == {NON_PREDICTIVE}
    return hole._replace(keys=records, suppressed=KEYS if cleared else "")
