"""Who earns what in a round, and who wins."""

from dixit_protocol.v1 import Ending, Outcome, PlayerId, Points, RevealedCard, RoundResult
from dixit_server.rules import events as e
from dixit_server.rules.game import Game


def score_round(game: Game) -> RoundResult:
    round_ = game.round
    storyteller = round_.storyteller
    assert storyteller is not None
    assert round_.clue is not None
    owners = {card: player for player, cards in round_.played.items() for card in cards}
    voters: dict[str, list[PlayerId]] = {card: [] for card in round_.table}
    for player in round_.players:
        for card in round_.votes.get(player, ()):
            voters[card].append(player)
    (card,) = round_.played[storyteller]
    finders = voters[card]
    outcome = _outcome(len(finders), len(round_.votes))
    return RoundResult(
        round=round_.number,
        storyteller=storyteller,
        clue=round_.clue,
        sound=round_.sound,
        aloud=round_.aloud,
        card=card,
        outcome=outcome,
        table=tuple(
            [RevealedCard(card=c, player=owners[c], voters=tuple(voters[c])) for c in round_.table]
        ),
        points=tuple([_points(game, p, outcome, finders, voters) for p in round_.players]),
    )


def finish(game: Game, ending: Ending) -> e.Event:
    """End the game. The highest score wins, unless it never began or nobody stayed."""
    contenders = [p for p in game.present() if p.ever_dealt and ending is not Ending.ABANDONED]
    best = max((player.score for player in contenders), default=0)
    return e.GameFinished(tuple(p.id for p in contenders if p.score == best), ending)


def _outcome(finders: int, voters: int) -> Outcome:
    if voters == 0:
        return Outcome.NO_VOTES
    if finders == voters:
        return Outcome.EVERYONE
    return Outcome.SOME if finders else Outcome.NOBODY


def _points(
    game: Game,
    player: PlayerId,
    outcome: Outcome,
    finders: list[PlayerId],
    voters: dict[str, list[PlayerId]],
) -> Points:
    round_, rules = game.round, game.rules
    telling = player == round_.storyteller
    base = bonus = single_vote = 0
    if outcome is not Outcome.SOME:
        base = 2 if player in round_.votes else 0
    elif telling or player in finders:
        base = rules.lone_finder_of_three if len(round_.players) == 3 else 3
    if not telling:
        bonus = sum([len(voters[card]) for card in round_.played.get(player, ())])
        if rules.bonus_cap is not None:
            bonus = min(bonus, rules.bonus_cap)
    if round_.max_votes > 1 and player in finders and len(round_.votes[player]) == 1:
        single_vote = 1
    total = base + bonus + single_vote
    return Points(
        player=player,
        base=base,
        bonus=bonus,
        single_vote=single_vote,
        total=total,
        score=game.players[player].score + total,
    )
