"""The `[work]` table."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Settings:
    gates: bool = field(default=False, metadata={"looser": "lower"})
    plan: str = "plan.md"
    test_command: str = ""
    test_timeout: int = 300
