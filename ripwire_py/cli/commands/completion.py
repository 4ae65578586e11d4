import click
from click.shell_completion import get_completion_class

from ripwire_py.cli.output import echo


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.option("--name", type=click.Choice(["ripwire", "ripwire-py"]), default="ripwire", help="The executable.")
@click.pass_context
def command(context: click.Context, shell: str, name: str) -> None:
    """Print the script that completes commands, flags and kinds in a shell.

    \b
    Examples:
      eval "$(ripwire completion bash)"      in ~/.bashrc
      eval "$(ripwire completion zsh)"       in ~/.zshrc, after compinit
      ripwire completion fish > ~/.config/fish/completions/ripwire.fish
    """
    script = get_completion_class(shell)
    assert script
    echo(script(context.find_root().command, {}, name, "_RIPWIRE_COMPLETE").source())
