"""Descriptions of code for a reader with a budget, on which notes, acks and rules ride."""
