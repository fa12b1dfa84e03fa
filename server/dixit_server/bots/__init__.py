"""How bots choose their moves, from a seat's view and the deck alone."""
