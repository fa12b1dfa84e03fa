"""Decks: the built-in one, those imported from people's pictures, and the shelf that holds them."""
