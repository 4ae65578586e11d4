"""The entry point. `check` and `hook` run after each edit and prompt, so their start and end are kept short."""

import gc
import io
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    # Nearly all that a run allocates lives until it ends, so frequent collections would find nothing.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    code = _run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


def _run(arguments: list[str]) -> int:
    if arguments == ["hook"]:
        from ripwire_py.hooks.run import run_hook

        return run_hook()
    folder, rest = (arguments[1], arguments[2:]) if arguments[:1] == ["-C"] and arguments[2:] else (".", arguments)
    if rest[:1] == ["check"] and not any(word.startswith(("--range", "-C", "-h", "--help")) for word in rest):
        from ripwire_py.git.repository import open_early

        open_early(Path(folder).resolve())
    from ripwire_py.cli.main import run

    return run(arguments)
