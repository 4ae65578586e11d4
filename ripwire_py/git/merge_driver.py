"""Registering a merge driver in one clone. Git never takes a driver from the repository's own files."""

from ripwire_py.git.repository import Repository


def register(repository: Repository, name: str, command: str) -> bool:
    """True if the clone did not have this driver yet."""
    setting = f"merge.{name}.driver"
    if repository.git.ask("config", "--local", "--get", setting) == command:
        return False
    repository.git.run("config", "--local", setting, command)
    return True
