"""One module for each optional table of the configuration; its `Settings` dataclass is the schema."""
