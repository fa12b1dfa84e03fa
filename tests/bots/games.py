"""Putting questions to a bot, and playing whole games with its choices through the real rules."""

from functools import cache
from random import Random

from msgspec.structs import replace

from dixit_protocol import v1
from dixit_server.bots import choice
from dixit_server.rules.actions import Move
from dixit_server.rules.events import RoundScored
from dixit_server.rules.moves import awaited
from dixit_server.rules.views import view_of
from tests.rules.stories import NAMES, Table


def dealt(players, cards=None, **settings):
    table = Table(**settings)
    table.deck = cards or table.deck
    table.join(*NAMES[:players])
    table.do("ann", v1.StartGame())
    return table


def play_game(deck, players, seed, *, choose=choice.choose, **settings):
    """The result of each round. The seats are people's, or the game would stop as idle."""
    cards, chance = tuple(card.id for card in deck.cards), Random(seed)
    table = dealt(players, cards, seed=chance.randbytes(32).hex(), **settings)
    while due := awaited(table.game):
        table.act(Move(due[0], choose(view_of(table.game, due[0]), deck, chance)))
    assert table.game.ending is not None
    return [entry.event.result for entry in table.entries if isinstance(entry.event, RoundScored)]


def asked(phase, cards, clue=None, *, seat=0, least=1, most=1):
    """The view of a seat that must choose among `cards`."""
    view = _first_view(seat)
    you = replace(view.you, choices=tuple(cards), min_cards=least, max_cards=most)
    return replace(view, phase=phase, clue=clue, you=you)


@cache
def _first_view(seat):
    table = dealt(6)
    return view_of(table.game, table.ids[NAMES[seat]])
