"""Every module here is imported when the server starts, and lists its verbs in `VERBS`."""
