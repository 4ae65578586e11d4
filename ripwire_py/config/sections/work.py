"""The `[work]` table."""

from typing import Annotated

from ripwire_py.config.schema import LOWER, Table


class Settings(Table):
    gates: Annotated[bool, LOWER] = False
    plan: str = "plan.md"
    test_command: str = ""
    test_timeout: int = 300
