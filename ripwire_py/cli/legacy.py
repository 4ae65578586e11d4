"""The C++ tool's spelling of `check` and `ack`."""

from collections.abc import Collection

import click

from ripwire_py.cli.options import format_option, show
from ripwire_py.git.base import BaseChoice

_VERBS = ("--quality-delta", "--quality-ack")


def legacy_command(arguments: list[str], commands: Collection[str]) -> click.Command | None:
    """The command that reads these arguments, if they are in the C++ tool's spelling."""
    named = arguments[:1] and arguments[0] in commands
    return _legacy if not named and any(word.partition("=")[0] in _VERBS for word in arguments) else None


@click.command()
@click.argument("directory", default=".")
@click.option("--quality-delta", "commits", is_flag=False, flag_value="", default=None)
@click.option("--quality-ack", "reason", is_flag=False, flag_value="", default=None)
@format_option()
def _legacy(directory: str, commits: str | None, reason: str | None, output: str) -> int:
    from ripwire_py.operations.ack import AckRequest, ack
    from ripwire_py.operations.check import CheckRequest, check
    from ripwire_py.operations.project import open_project
    from ripwire_py.render.check_json import report_json
    from ripwire_py.render.check_text import report_text
    from ripwire_py.render.ledger import accepted_json, accepted_text

    project, request = open_project(directory, as_root=True), CheckRequest(BaseChoice(range=commits or None))
    if reason is not None:
        show(output, ack(project, AckRequest(reason, all=True, check=request)), accepted_text, accepted_json)
        return 0
    report = check(project, request)
    show(output, report, report_text, report_json)
    return report.exit_code
