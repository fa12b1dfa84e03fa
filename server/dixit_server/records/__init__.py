"""The record of a finished game: writing it, reading it and checking it."""
