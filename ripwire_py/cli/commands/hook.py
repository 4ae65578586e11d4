import click

from ripwire_py.hooks.run import run_hook


@click.command("hook", context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def command() -> int:
    """Answer one Claude Code hook event, given as JSON on stdin. It always exits 0.

    \b
    Example:
      echo '{"hook_event_name": "Stop", "cwd": "."}' | ripwire hook
    """
    return run_hook()
