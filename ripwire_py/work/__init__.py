"""What is remembered of an agent's conversation, and the work gates that it passes through."""
