import click

from ripwire_py.cli import options
from ripwire_py.operations.history import stats
from ripwire_py.render.history import stats_json, stats_text


@click.group("history")
@options.start_option
def command() -> None:
    """See what was learned from git history, and how well it predicts.

    \b
    Examples:
      ripwire history stats
      ripwire history backtest
    """


@command.command("stats")
@click.option("--at", metavar="REF", help="Use the history up to REF, not HEAD.")
@options.format_option()
@options.start_option
def stats_command(at: str | None, output: str) -> None:
    """Count the commits, files and rules of the history index.

    \b
    Example:
      ripwire history stats
    """
    options.show(output, stats(options.project(), at), stats_text, stats_json)
