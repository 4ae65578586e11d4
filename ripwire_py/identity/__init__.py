"""Ids, keys and content ids; pairing across a change; healing of stored targets."""
