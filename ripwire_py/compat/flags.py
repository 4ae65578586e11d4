"""Reading the C++ tool's command line: `ripwire DIR --flag=value`."""

import difflib
import re
from collections.abc import Iterator
from typing import NamedTuple

from ripwire_py.errors import RipwireError, suggestion

MAP = "the default map"

_SWITCHES = ("--json", "--show-stale", "--quality-baseline", "--allow-dirty", "--notes", "--mcp")
_OPTIONAL_VALUE = ("--quality-delta", "--quality-ack")
_SHAPING = ("--json", "--exclude", "--format", "--top-k", "--max-tokens", "--token-budget")
# Each verb with the flags that it takes. The first that is given is the one that runs.
_VERBS = {
    "--quality-ack": ("--quality-delta", "--ack-only", "--scope", "--exclude", "--base", "--format", "--show-stale"),
    "--quality-delta": ("--scope", "--exclude", "--base", "--format", "--json", "--show-stale", "--quality-kinds"),
    "--quality-baseline": ("--allow-dirty", "--exclude"),
    "--notes": ("--exclude", "--format"),
    "--note-add": ("--exclude", "--format"),
    "--for": _SHAPING,
    "--expand": _SHAPING[1:],
    "--edit-check": ("--exclude", "--format"),
    "--mcp": (),
    MAP: _SHAPING,
}
FLAGS = sorted({*_VERBS, *(flag for flags in _VERBS.values() for flag in flags)} - {MAP})
_INSTEAD = {
    "--sarif": "Use `--quality-delta --format sarif`.",
    "--lint": "The gate has no lint rules; run a linter beside it.",
    "--mcp-tools": "`--mcp` serves every verb, and none of them writes.",
    "--no-cache": "The cache never changes an answer; RIPWIRE_CACHE_DIR moves it.",
    "--recall": "Use `ripwire recall QUERY`.",
    "--cochange": "Use `ripwire companions PATH`.",
    "--staged": "Use `ripwire check --staged`.",
}
_UNITS = {"": 1, "K": 10**3, "M": 10**6, "G": 10**9}


class Flags(NamedTuple):
    directory: str
    verb: str
    given: dict[str, list[str]]
    """Every value of each flag; empty for one that has none."""
    terminal: bool

    def value(self, flag: str) -> str:
        return self.given.get(flag, [""])[-1]

    def items(self, flag: str) -> list[str]:
        """The entries of a comma-separated list. One that is given must not be empty, or it would select all."""
        entries = [entry.strip() for value in self.given.get(flag, ()) for entry in value.split(",") if entry.strip()]
        if flag in self.given and not entries:
            raise RipwireError(f"{flag} lists nothing. Give a value, or leave the flag out.")
        return entries

    def number(self, flag: str) -> int | None:
        if flag not in self.given:
            return None
        match = re.fullmatch(r"([0-9]{1,12})([KMG]?)", self.value(flag).upper())
        if not match:
            raise RipwireError(f"{flag}={self.value(flag)} is not a whole number. Write it like 2000 or 2K.")
        return int(match[1]) * _UNITS[match[2]]

    def output(self, *others: str) -> str:
        """Our own format if one is asked for or a person is reading; empty for the C++ tool's XML or JSON."""
        chosen, known = self.value("--format"), ("text", "json", "xml", *others)
        if chosen and chosen not in known:
            raise RipwireError(f"--format cannot be '{chosen}' here. {suggestion(chosen, known)}")
        if chosen and self.json:
            raise RipwireError("--json and --format each choose the output. Give only one of them.")
        return chosen.removeprefix("xml") if chosen else "text" if self.terminal and not self.json else ""

    @property
    def json(self) -> bool:
        return "--json" in self.given


def usage() -> str:
    verbs = (f"  {verb:<20}{' '.join(flags)}".rstrip() for verb, flags in _VERBS.items())
    return "\n".join(
        [
            "Usage: ripwire DIR [VERB[=VALUE]] [FLAG[=VALUE]]...\n",
            "The C++ ripwire's spelling, with DIR as the root. Its verbs, and the flags that each takes:",
            *verbs,
            '\nExample: ripwire . --quality-ack="one branch for each tax rule" --ack-only=Cart::total',
            "`ripwire --help` lists our own commands.",
        ]
    )


def parse(arguments: list[str], terminal: bool) -> Flags:
    folders: list[str] = []
    given: dict[str, list[str]] = {}
    words = iter(arguments)
    for word in words:
        if word.startswith("-"):
            given.setdefault(word.partition("=")[0], []).append(_value(word, words))
        else:
            folders.append(word)
    if len(folders) > 1:
        raise RipwireError(
            f"'{folders[1]}' is a second folder. Give one root, and join values to their flags with `=`."
        )
    verb = next((verb for verb in _VERBS if verb in given), MAP)
    for flag in sorted(given.keys() - {verb, *_VERBS[verb]}):
        takers = " or ".join(other for other, flags in _VERBS.items() if flag in flags)
        cure = f"It belongs to {takers}." if takers else "Run them one after the other."
        raise RipwireError(f"{flag} does not go with {verb}. {cure}")
    return Flags(folders[0] if folders else ".", verb, given, terminal)


def _value(word: str, following: Iterator[str]) -> str:
    flag, equals, value = word.partition("=")
    if flag not in FLAGS:
        near = [f"Did you mean {name}?" for name in difflib.get_close_matches(flag, FLAGS, n=1, cutoff=0.85)]
        cure = _INSTEAD.get(flag) or next(iter(near), f"Of the C++ tool's flags it has: {' '.join(FLAGS)}.")
        raise RipwireError(f"ripwire-py does not have the flag {flag}. {cure}")
    if flag in _SWITCHES and equals:
        raise RipwireError(f"{flag} takes no value. Leave out '={value}'.")
    if flag in _SWITCHES or (flag in _OPTIONAL_VALUE and not equals):
        return ""
    value = value if equals else next(following, "")
    if (not value and flag != "--quality-ack") or (not equals and value.startswith("--")):
        raise RipwireError(f"{flag} has no value. Write it as {flag}=VALUE.")
    return value


def selector(spelling: str) -> str:
    """`FILE:NAME`, `FILE:LINE:NAME` and a class's `FILE::C::C`, as our selectors spell them."""
    if located := re.fullmatch(r"([^:]+:\d+):[^:\d][^:]*", spelling):
        return located[1]
    if named := re.fullmatch(r"([^:]+\.\w+):([^:\d].*)", spelling):
        return f"{named[1]}::{named[2]}"
    return re.sub(r"^([^:]+\.(?:pyi?|cc|cpp|cxx|h|hh|hpp|hxx)::([^:]+))::\2$", r"\1", spelling)
