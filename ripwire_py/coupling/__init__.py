"""What changes together, learned from git history."""
