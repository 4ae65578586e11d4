import os

import click

from ripwire_py.cli import options
from ripwire_py.errors import RipwireError


@click.command("mcp")
@click.argument("roots", nargs=-1, metavar="[ROOT]...", type=click.Path(readable=False))
@options.start_option
def command(roots: tuple[str, ...]) -> None:
    """Serve the read-only MCP tools on stdin and stdout.

    It serves the project that holds the current folder, or the given folders and the repositories under them.

    \b
    Examples:
      claude mcp add ripwire -- ripwire mcp
      ripwire mcp ~/src/api ~/src/web
    """
    from ripwire_py.mcp.server import serve

    folders = [os.path.join(options.start(), root) for root in roots]
    if missing := [folder for folder in folders if not os.path.isdir(folder)]:
        raise RipwireError(f"{missing[0]} is not a folder. Give the folders of the repositories to serve.")
    serve(folders or [options.project().root])
