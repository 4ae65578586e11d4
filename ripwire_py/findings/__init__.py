"""What a change made worse."""
