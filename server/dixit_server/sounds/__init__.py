"""Recordings for clues: knowing their formats, timing them and naming them."""
