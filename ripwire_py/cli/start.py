"""The entry point. What runs on every prompt of an agent does not wait for the command line's imports."""

import io
import sys
from typing import NoReturn


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:]
    if arguments == ["hook"]:
        from ripwire_py.hooks.run import run_hook

        sys.exit(run_hook())
    from ripwire_py.cli.main import run

    sys.exit(run(arguments))
