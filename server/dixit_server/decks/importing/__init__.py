"""Turning a folder or a zip of someone's pictures into a deck."""
