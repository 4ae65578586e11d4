"""The languages that can be measured. A record is imported only when a file needs it."""

import importlib
from functools import cache

from ripwire_py.languages.spec import Language

# Module and record by file suffix.
_RECORDS = {
    suffix: (module, record)
    for module, record, suffixes in (
        ("python", "PYTHON", "py pyi pyw"),
        ("javascript", "JAVASCRIPT", "js jsx mjs cjs"),
        ("javascript", "TYPESCRIPT", "ts mts cts"),
        ("javascript", "TSX", "tsx"),
        ("go", "GO", "go"),
        ("rust", "RUST", "rs"),
        ("java", "JAVA", "java"),
        ("csharp", "CSHARP", "cs csx"),
        ("c", "C", "c"),
        ("cpp", "CPP", "cpp cc cxx c++ h hpp hh hxx h++ ipp tpp inl"),
        ("ruby", "RUBY", "rb rake"),
        ("php", "PHP", "php phtml"),
        ("kotlin", "KOTLIN", "kt kts"),
        ("swift", "SWIFT", "swift"),
        ("bash", "BASH", "sh bash"),
    )
    for suffix in suffixes.split()
}


def is_source(path: str) -> bool:
    _, dot, suffix = path.rpartition(".")
    return bool(dot) and suffix in _RECORDS


def language_of(path: str) -> Language | None:
    return _load(*_RECORDS[path.rpartition(".")[2]]) if is_source(path) else None


def all_languages() -> list[Language]:
    return [_load(*record) for record in dict.fromkeys(_RECORDS.values())]


@cache
def _load(module: str, record: str) -> Language:
    language: Language = getattr(importlib.import_module(f"{__name__}.{module}"), record)
    return language
