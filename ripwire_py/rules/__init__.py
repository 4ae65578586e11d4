"""Team rules: Markdown under `.ripwire_rules/` that applies always, to targets, to globs, or by search."""
