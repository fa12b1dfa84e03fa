"""The variants, a rulebook each. No other module asks which one a game is."""

from dixit_server.rules.game import Game
from dixit_server.rules.variants.classic import Classic
from dixit_server.rules.variants.odyssey import Odyssey
from dixit_server.rules.variants.party import Party
from dixit_server.rules.variants.team import Team

VARIANTS = {variant.rules.id: variant for variant in (Classic(), Odyssey(), Party(), Team())}


def variant_of(game: Game) -> Classic:
    return VARIANTS[game.rules.id]
