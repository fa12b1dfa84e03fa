"""The moves of a round: whose they are, which cards they take, and what they record."""

from typing import NamedTuple

from dixit_protocol.v1 import Code, GiveClue, Phase, PlayCards, Vote
from dixit_server.rules import events as e
from dixit_server.rules.actions import Move
from dixit_server.rules.game import Game, Player
from dixit_server.rules.refusal import Objection, Refusal
from dixit_server.rules.text import checked_clue
from dixit_server.rules.values import Cards, PlayerId
from dixit_server.rules.variants import variant_of


class Choice(NamedTuple):
    """A move takes from `fewest` to `most` different cards out of `cards`."""

    cards: Cards = ()
    fewest: int = 0
    most: int = 0

    def counts(self, chosen: Cards) -> bool:
        return self.fewest <= len(chosen) == len(set(chosen)) <= self.most


def awaited(game: Game) -> tuple[PlayerId, ...]:
    """Those whose move would take the round on, in seat order."""
    round_ = game.round
    if round_.scored or game.paused or game.ending is not None:
        return ()
    if round_.phase is Phase.PLAY:
        return tuple(variant_of(game).still_to_play(game))
    if round_.phase is Phase.VOTE:
        return tuple(variant_of(game).still_to_vote(game))
    seated = game.seated()
    if round_.storyteller is not None:
        return tuple([p.id for p in seated if p.id == round_.storyteller])
    # The first clue is for a person to give, if there is one.
    return tuple([p.id for p in [p for p in seated if not p.bot] or seated])


def turn_to_tell(game: Game, player: Player) -> Objection | None:
    if player.id not in awaited(game):
        return Code.NOT_STORYTELLER, "It is not your turn to give the clue."
    return None


def to_tell(game: Game, player: PlayerId) -> Choice:
    return Choice(game.players[player].hand, 1, 1)


def give_clue(game: Game, move: Move[GiveClue]) -> e.Event:
    told = move.command
    _must_hold(to_tell(game, move.player), (told.card,))
    clue = checked_clue(told.clue, optional=told.aloud or told.sound is not None)
    return e.ClueGiven(move.player, told.card, clue, told.sound, told.aloud)


def turn_to_play(game: Game, player: Player) -> Objection | None:
    if player.id in awaited(game):
        return None
    if player.id == game.round.storyteller:
        return Code.STORYTELLER_CANNOT_PLAY, "The storyteller's card is already in."
    return Code.ALREADY_DONE, "You have already played this round."


def to_play(game: Game, player: PlayerId) -> Choice:
    return Choice(game.players[player].hand, game.round.cards_to_play, game.round.cards_to_play)


def play_cards(game: Game, move: Move[PlayCards]) -> e.Event:
    choice, cards = to_play(game, move.player), move.command.cards
    if not choice.counts(cards):
        wanted = "one card" if choice.most == 1 else "two different cards"
        raise Refusal(Code.WRONG_CARD_COUNT, f"Play {wanted}.")
    _must_hold(choice, cards)
    return e.CardsPlayed(move.player, cards, late=False)


def turn_to_vote(game: Game, player: Player) -> Objection | None:
    if player.id in game.round.votes:
        return Code.ALREADY_DONE, "You have already voted this round."
    if player.id in awaited(game):
        return None
    return Code.STORYTELLER_CANNOT_VOTE, "The storyteller does not vote."


def to_vote(game: Game, player: PlayerId) -> Choice:
    return Choice(variant_of(game).ballot(game, player), 1, game.round.max_votes)


def cast_vote(game: Game, move: Move[Vote]) -> e.Event:
    choice, cards = to_vote(game, move.player), move.command.cards
    if not choice.counts(cards):
        wanted = "one card" if choice.most == 1 else "one card, or two different ones"
        raise Refusal(Code.WRONG_CARD_COUNT, f"Vote for {wanted}.")
    for card in cards:
        if card not in game.round.table:
            raise Refusal(Code.NOT_ON_TABLE, "Vote for a card that is on the table, by its id.")
        if card not in choice.cards:
            raise Refusal(Code.OWN_CARD, "You cannot vote for your own card.")
    return e.VoteCast(move.player, cards)


def _must_hold(hand: Choice, cards: Cards) -> None:
    # One answer wherever the card really is, or a refusal would be a way to find it.
    for card in cards:
        if card not in hand.cards:
            raise Refusal(Code.NOT_IN_HAND, "Choose a card from your hand, by its id.")
