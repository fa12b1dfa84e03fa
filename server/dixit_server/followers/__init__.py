"""Followers of the log: what happens because an event was stored, once, on any node."""
