"""From bytes to facts: per file, per snapshot and across the repository."""
