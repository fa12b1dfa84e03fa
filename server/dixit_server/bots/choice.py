"""A bot's move."""

from random import Random

from dixit_protocol.v1 import Command, GiveClue, Phase, PlayCards, View, Vote
from dixit_server.decks.deck import Deck


def choose(view: View, deck: Deck, chance: Random) -> Command:
    """The move for a seat that the table is waiting for."""
    you = view.you
    assert you is not None
    cards = tuple(chance.sample(you.choices, you.min_cards))
    if view.phase == Phase.CLUE:
        return GiveClue(round=view.round, card=cards[0], clue="A dream")
    if view.phase == Phase.PLAY:
        return PlayCards(round=view.round, cards=cards)
    return Vote(round=view.round, cards=cards)
