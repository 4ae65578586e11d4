"""Settings from `ripwire.toml` or `[tool.ripwire]`."""
