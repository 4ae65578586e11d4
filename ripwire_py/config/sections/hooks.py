"""The `[hooks]` table."""

from typing import Annotated

from ripwire_py.config.schema import LOWER, Table


class Settings(Table):
    ack_consent: Annotated[bool, LOWER] = False
