"""Party: a clue given blind, and points for choosing as the crowd does."""

from msgspec.structs import replace

from dixit_protocol.v1 import Outcome
from dixit_server.rules.game import Game
from dixit_server.rules.tally import Tally
from dixit_server.rules.values import Cards, PlayerId
from dixit_server.rules.variants.classic import Classic
from dixit_server.rules.variants.laps import InLaps


class Party(InLaps):
    rules = replace(
        Classic.rules,
        id="party",
        min_players=6,
        max_players=12,
        reshuffle=True,
        laps=1,
        blind_clue=True,
        own_vote=True,
        veto=True,
    )

    # Hands hold five cards, and lie face down until the clue. Then everyone hands in a card.

    def hand_size(self, players: int) -> int:
        return 5

    # Everyone votes for the card that fits best, their own included. The storyteller also vetoes.

    def still_to_vote(self, game: Game) -> list[PlayerId]:
        round_ = game.round
        vetoing = None if round_.vetoed else round_.storyteller
        return [p.id for p in game.seated() if p.id not in round_.votes or p.id == vetoing]

    def ballot(self, game: Game, voter: PlayerId) -> Cards:
        return game.round.table

    # You score the votes on the card you chose, up to 5: unless yours is alone, or it was vetoed.

    def outcome(self, tally: Tally) -> Outcome:
        return Outcome.TALLIED if any(tally.voters.values()) else Outcome.NO_VOTES

    def base(self, game: Game, tally: Tally, player: PlayerId) -> int:
        chosen = game.round.votes.get(player)
        if chosen is None or chosen == game.round.vetoed:
            return 0
        votes = len(tally.voters[chosen[0]])
        return 0 if votes == 1 else min(votes, 5)

    def bonus(self, game: Game, tally: Tally, player: PlayerId) -> int:
        return 0

    # Each refilled hand goes to the next seat.

    def passed_on(self, hands: dict[PlayerId, Cards]) -> dict[PlayerId, Cards]:
        """Sorted, or the order would show which cards its last holder has seen."""
        *others, last = [tuple(sorted(hand)) for hand in hands.values()]
        return dict(zip(hands, [last, *others], strict=True))
