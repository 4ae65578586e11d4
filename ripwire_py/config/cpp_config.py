"""`.ripwire_config`, the C++ tool's settings: lines of `key = a, b`."""

import re
from typing import NamedTuple

from ripwire_py.errors import suggestion

_KEYS = ("register_macros", "vendored_paths")


class CppConfig(NamedTuple):
    exclude: list[str]
    """The vendored paths, as gitignore patterns."""
    warnings: list[str]


def parse_cpp_config(text: str, name: str) -> CppConfig:
    """A line that cannot be used is a warning, as it is for the C++ tool. Leaving it out only skips less."""
    config = CppConfig([], [])
    for number, line in enumerate(text.splitlines(), 1):
        key, equals, listing = (part.strip() for part in re.split(r"(?:^|\s)#", line)[0].partition("="))
        if key in _KEYS and equals:
            complaints = _vendor(config, listing) if key == "vendored_paths" else []
        elif equals:
            complaints = [f"unknown key '{key}' is ignored. {suggestion(key, _KEYS)}"]
        else:
            complaints = ["this line is ignored. Write it as `key = a, b`."] if key else []
        config.warnings.extend(f"{name}:{number}: {complaint}" for complaint in complaints)
    return config


def literal(text: str) -> str:
    """A piece of a gitignore pattern that matches only this text."""
    return re.sub(r"[\\*?\[\] ]", r"\\\g<0>", text)


def _vendor(config: CppConfig, listing: str) -> list[str]:
    complaints = []
    for entry in filter(None, (entry.strip() for entry in listing.split(","))):
        path = entry.strip("\"'").replace("\\", "/").removeprefix("./")
        if not path or path.startswith("/") or ".." in path.split("/"):
            complaints.append(f"'{entry}' is ignored. Give a path inside the root, without `..` or a leading `/`.")
        else:
            config.exclude.append(f"/{literal(path)}")
    return complaints
