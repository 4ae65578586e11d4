"""The `[hooks]` table."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Settings:
    ack_consent: bool = field(default=False, metadata={"looser": "lower"})
