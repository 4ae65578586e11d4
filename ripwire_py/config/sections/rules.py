"""The `[rules]` table."""

from ripwire_py.config.schema import SettingError, Table


class Settings(Table):
    budget: int = 5000
    limit: int = 5
    semantic: bool = True
    min_similarity: float = 0.30
    graduate_after: int = 50
    graduate_share: float = 0.75

    def validate(self) -> None:
        for name in ("min_similarity", "graduate_share"):
            if getattr(self, name) > 1:
                raise SettingError(f"'rules.{name}' is {getattr(self, name)}. Make it a number from 0 to 1.")
        if not self.graduate_after:
            raise SettingError("'rules.graduate_after' is 0. Make it 1 or more.")
