"""The three moves of a round: clue, play and vote."""

from dixit_protocol.v1 import Code, GiveClue, Phase, PlayCards, Standing, Vote
from dixit_server.rules import events as e
from dixit_server.rules.game import Game, Player
from dixit_server.rules.refusal import Refusal
from dixit_server.rules.text import checked_clue


def give_clue(game: Game, player: Player, move: GiveClue) -> e.Event:
    game.round_in(Phase.CLUE, number=move.round)
    _must_be_dealt_in(player)
    if player.id not in game.awaited():
        raise Refusal(Code.NOT_STORYTELLER, "It is not your turn to give the clue.")
    _must_hold(player, (move.card,))
    clue = checked_clue(move.clue, optional=move.aloud or move.sound is not None)
    return e.ClueGiven(player.id, move.card, clue, move.sound, move.aloud)


def play_cards(game: Game, player: Player, move: PlayCards) -> e.Event:
    round_ = game.round_in(Phase.PLAY, number=move.round)
    _must_be_dealt_in(player)
    if player.id == round_.storyteller:
        raise Refusal(Code.STORYTELLER_CANNOT_PLAY, "The storyteller's card is already in.")
    if player.id in round_.played:
        raise Refusal(Code.ALREADY_DONE, "You have already played this round.")
    if not len(move.cards) == len(set(move.cards)) == round_.cards_to_play:
        wanted = "one card" if round_.cards_to_play == 1 else "two different cards"
        raise Refusal(Code.WRONG_CARD_COUNT, f"Play {wanted}.")
    _must_hold(player, move.cards)
    return e.CardsPlayed(player.id, move.cards, late=False)


def cast_vote(game: Game, voter: Player, move: Vote) -> e.Event:
    round_ = game.round_in(Phase.VOTE, number=move.round)
    _must_be_dealt_in(voter)
    if voter.id == round_.storyteller:
        raise Refusal(Code.STORYTELLER_CANNOT_VOTE, "The storyteller does not vote.")
    if voter.id in round_.votes:
        raise Refusal(Code.ALREADY_DONE, "You have already voted this round.")
    if not 1 <= len(move.cards) == len(set(move.cards)) <= round_.max_votes:
        wanted = "one card" if round_.max_votes == 1 else "one card, or two different ones"
        raise Refusal(Code.WRONG_CARD_COUNT, f"Vote for {wanted}.")
    for card in move.cards:
        if card not in round_.table:
            raise Refusal(Code.NOT_ON_TABLE, "Vote for a card that is on the table, by its id.")
        if card in round_.played.get(voter.id, ()):
            raise Refusal(Code.OWN_CARD, "You cannot vote for your own card.")
    return e.VoteCast(voter.id, move.cards)


def _must_be_dealt_in(player: Player) -> None:
    if player.standing != Standing.SEATED:
        raise Refusal(Code.NOT_SEATED, "You are not in this round. Wait to be dealt in.")


def _must_hold(player: Player, cards: e.Cards) -> None:
    # One answer wherever the card really is, or a refusal would be a way to find it.
    for card in cards:
        if card not in player.hand:
            raise Refusal(Code.NOT_IN_HAND, "Choose a card from your hand, by its id.")
