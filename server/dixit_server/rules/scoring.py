"""A round's result, and who wins the game."""

from dixit_protocol.v1 import Ending
from dixit_server.rules import events as e
from dixit_server.rules.game import Game
from dixit_server.rules.tally import Tally
from dixit_server.rules.values import PlayerId, Points, RevealedCard, RoundResult
from dixit_server.rules.variants import variant_of


def score_round(game: Game) -> RoundResult:
    round_, variant, tally = game.round, variant_of(game), Tally(game.round)
    assert round_.storyteller is not None
    assert round_.clue is not None
    owners = {card: player for player, cards in round_.played.items() for card in cards}

    def points(player: PlayerId) -> Points:
        base, bonus = variant.base(game, tally, player), variant.bonus(game, tally, player)
        single_vote = variant.single_vote(game, tally, player)
        total = base + bonus + single_vote
        return Points(player, base, bonus, single_vote, total, game.players[player].score + total)

    return RoundResult(
        round=round_.number,
        storyteller=round_.storyteller,
        clue=round_.clue,
        sound=round_.sound,
        aloud=round_.aloud,
        card=tally.card,
        outcome=variant.outcome(tally),
        table=tuple([RevealedCard(c, owners[c], tuple(by)) for c, by in tally.voters.items()]),
        points=tuple([points(player) for player in round_.players]),
        vetoed=next(iter(round_.vetoed), None),
    )


def finish(game: Game, ending: Ending) -> e.Event:
    """End the game. The highest score wins, unless it never began or nobody stayed."""
    teams = {p.team for p in game.players.values() if p.ever_dealt} - {None}
    played = [p for p in game.present() if p.ever_dealt or p.team in teams]
    contenders = [] if ending is Ending.ABANDONED else played
    best = max((player.score for player in contenders), default=0)
    return e.GameFinished(tuple(p.id for p in contenders if p.score == best), ending)
