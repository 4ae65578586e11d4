"""The door for Claude Code hooks: one event in, one answer out."""
