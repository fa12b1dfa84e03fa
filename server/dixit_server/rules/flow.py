"""What follows by itself. Every transition that nobody asks for is here, in order of precedence."""

from dixit_protocol.v1 import Ending, Phase, Standing
from dixit_server.rules import bounds
from dixit_server.rules import events as e
from dixit_server.rules.dealing import can_deal, deal, next_storyteller, out_of_cards
from dixit_server.rules.game import Game
from dixit_server.rules.moves import awaited
from dixit_server.rules.scoring import finish, score_round
from dixit_server.rules.seating import reseat
from dixit_server.rules.shuffle import shuffled
from dixit_server.rules.variants import variant_of


def next_event(game: Game, now: int) -> e.Event | None:
    """The next consequence of the game's state, or None when it waits for someone."""
    if game.ending is not None:
        return None
    if game.seq >= bounds.EVENTS_PER_GAME:
        return finish(game, Ending.EVENT_LIMIT)
    if game.host is None and game.joins and (game.paused or not game.started):
        return finish(game, Ending.ABANDONED)
    if (game.rules.teams or not game.started) and (event := reseat(game)):
        return event
    if not game.started:
        return None
    if game.round.face_down and game.round.clue is not None:
        return e.HandsPickedUp({p.id: p.hand for p in game.present() if p.hand})
    if game.idle and game.turns_since_a_person_acted == 0:
        return e.GameWoke(by=None)
    no_clue = game.round.scored or game.round.clue is None
    if no_clue and (ending := variant_of(game).ending(game)):
        return finish(game, ending)
    enough = _enough_players(game)
    if game.paused:
        return e.GameResumed(game.round.phase) if enough else None
    if event := _close_phase(game):
        return event
    if not enough:
        return e.GamePaused()
    return _open_turn(game) or _run_clock(game, now)


def _enough_players(game: Game) -> bool:
    """In mid-round any waiting player makes up the numbers. Otherwise they need a hand."""
    variant, round_ = variant_of(game), game.round
    if variant.enough(game, game.seated()):
        return True
    dealing = round_.scored or round_.clue is None
    return can_deal(game) if dealing else variant.enough(game, game.present())


def _close_phase(game: Game) -> e.Event | None:
    round_ = game.round
    if round_.scored:
        return finish(game, Ending.LAST_CARD) if out_of_cards(game) else None
    if round_.clue is None:
        return None
    missing = awaited(game)
    if missing and not round_.out_of_time:
        return None
    if round_.phase is Phase.VOTE:
        return e.RoundScored(score_round(game))
    if missing:
        late = game.players[missing[0]]
        cards = shuffled(game.seed, f"late:{round_.number}:{late.id}", late.hand)
        return e.CardsPlayed(late.id, cards[: round_.cards_to_play], late=True)
    played = [card for cards in round_.played.values() for card in cards]
    return e.TableRevealed(shuffled(game.seed, f"table:{round_.number}", played))


def _open_turn(game: Game) -> e.Event | None:
    round_ = game.round
    if round_.scored:
        return deal(game)
    if round_.clue is not None:
        return None
    seated = game.seated()
    if not variant_of(game).enough(game, seated):
        return deal(game)
    teller = round_.storyteller
    if round_.out_of_time or (teller and game.players[teller].standing != Standing.SEATED):
        return e.StorytellerChanged(next_storyteller(game, seated))
    return None


def _run_clock(game: Game, now: int) -> e.Event | None:
    if game.idle:
        return None
    # The count includes the turn now opening, so a full lap has passed once it exceeds the seats.
    if game.turns_since_a_person_acted > len(game.round.players):
        # Stop where a person has a move to make, so that coming back is enough to go on.
        people = {player.id for player in game.seated() if not player.bot}
        if not people or people.intersection(awaited(game)):
            return e.GameIdled()
    if game.deadline is None and (seconds := game.timer) is not None:
        return e.DeadlineSet(now + seconds * 1000)
    return None
