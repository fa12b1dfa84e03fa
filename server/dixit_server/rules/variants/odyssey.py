"""Odyssey: classic for up to twelve, on a pile that never runs out."""

from msgspec.structs import replace

from dixit_server.rules.game import Game
from dixit_server.rules.tally import Tally
from dixit_server.rules.values import PlayerId
from dixit_server.rules.variants.classic import Classic


class Odyssey(Classic):
    rules = replace(
        Classic.rules, id="odyssey", max_players=12, bonus_cap=3, second_vote_from=7, reshuffle=True
    )

    # At a large table you may hedge with a second vote. Finding the card without it is worth 1.

    def max_votes(self, game: Game, players: int) -> int:
        least = game.rules.second_vote_from
        return 2 if least is not None and players >= least else 1

    def single_vote(self, game: Game, tally: Tally, player: PlayerId) -> int:
        return int(game.round.max_votes > 1 and game.round.votes.get(player) == (tally.card,))

    # The bonus is capped.

    def bonus(self, game: Game, tally: Tally, player: PlayerId) -> int:
        drawn, cap = self.votes_drawn(game, tally, player), game.rules.bonus_cap
        return drawn if cap is None else min(drawn, cap)

    def votes_drawn(self, game: Game, tally: Tally, player: PlayerId) -> int:
        return super().bonus(game, tally, player)
