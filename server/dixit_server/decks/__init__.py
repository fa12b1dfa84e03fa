"""Decks: the built-in one, those imported from people's pictures, and the catalog of them."""
