"""A round's votes, counted. What they are worth is for the variant to say."""

from dixit_protocol.v1 import Outcome
from dixit_server.rules.game import Round
from dixit_server.rules.values import CardId, PlayerId


class Tally:
    def __init__(self, round_: Round) -> None:
        assert round_.storyteller is not None
        # For each card on the table, in seat order.
        self.voters: dict[CardId, list[PlayerId]] = {card: [] for card in round_.table}
        for player in round_.players:
            for card in round_.votes.get(player, ()):
                self.voters[card].append(player)
        # After a blind clue, the storyteller may have left without handing in a card.
        (self.card,) = round_.played.get(round_.storyteller, ("",))
        self.finders = self.voters.get(self.card, [])
        self.found_by = _found_by(len(self.finders), len(round_.votes))


def _found_by(finders: int, voters: int) -> Outcome:
    if voters == 0:
        return Outcome.NO_VOTES
    if finders == voters:
        return Outcome.EVERYONE
    return Outcome.SOME if finders else Outcome.NOBODY
