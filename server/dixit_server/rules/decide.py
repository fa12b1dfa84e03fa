"""From an action to its events: one that records the action, then all that follows from it."""

from typing import assert_never

from dixit_protocol import v1
from dixit_protocol.v1 import Code, Ending, PlayerId, Settings, Standing
from dixit_server.rules import bounds, hosting, moves, seating
from dixit_server.rules import events as e
from dixit_server.rules.actions import (
    Abandon,
    Action,
    Join,
    Move,
    ReissueToken,
    ReplaceHost,
    TimeOut,
)
from dixit_server.rules.evolve import evolve
from dixit_server.rules.flow import next_event
from dixit_server.rules.game import Game, Player
from dixit_server.rules.refusal import Refusal
from dixit_server.rules.rulesets import rules_for
from dixit_server.rules.scoring import finish
from dixit_server.rules.shuffle import commitment
from dixit_server.rules.text import checked_chat


def create(game_id: str, settings: Settings, seed: str) -> e.GameCreated:
    return e.GameCreated(game_id, settings, rules_for(settings), seed, commitment(seed))


def decide(game: Game, action: Action, now: int) -> list[e.Event]:
    """The events that `action` causes. Raises Refusal if it is not allowed."""
    return advance(game, action, now)[0]


def advance(game: Game, action: Action, now: int) -> tuple[list[e.Event], Game]:
    """As `decide`, with the game as those events leave it, since deciding has to work that out."""
    first = _accept(game, action, now)
    events, after = [first], evolve(game, first)
    if handover := _handover(game, first, action):
        events.append(handover)
        after = evolve(after, handover)
    while event := next_event(after, now):
        events.append(event)
        after = evolve(after, event)
    return events, after


def _handover(game: Game, first: e.Event, action: Action) -> e.Event | None:
    """A table with a person at it always has a host."""
    if isinstance(first, e.PlayerJoined) and game.host is None:
        return e.HostChanged(first.player, by=None)
    if isinstance(first, e.PlayerLeft) and first.player == game.host and isinstance(action, Move):
        heir = seating.heir(game, action.online - {game.host})
        return e.HostChanged(None if heir == game.host else heir, by=None)
    return None


def _accept(game: Game, action: Action, now: int) -> e.Event:
    if game.ending is not None:
        return _after_the_end(game, action)
    match action:
        case Move():
            return _command(game, _at_the_table(game, action.player), action)
        case Join():
            return seating.join(game, action.name, action.color)
        case ReissueToken():
            return seating.reissue_token(game, action.player, by=_at_the_table(game, action.by).id)
        case ReplaceHost():
            heir = seating.heir(game, action.online)
            if game.host in action.online or heir not in action.online:
                raise Refusal(Code.WRONG_PLAYER, "There is nobody to take over from the host.")
            return e.HostChanged(heir, by=None)
        case TimeOut():
            if game.deadline is None or now < game.deadline:
                raise Refusal(Code.WRONG_PHASE, "Time has not run out.")
            return e.MovedOn(None, game.awaited())
        case Abandon():
            return finish(game, Ending.ABANDONED)
        case _:
            assert_never(action)


def _after_the_end(game: Game, action: Action) -> e.Event:
    if not (isinstance(action, Move) and isinstance(action.command, v1.Rematch)):
        raise Refusal(Code.GAME_OVER, "This game is over. You can replay it, or start another.")
    player = _at_the_table(game, action.player)
    if game.rematch is not None:
        raise Refusal(Code.ALREADY_DONE, f"A rematch is already open: game {game.rematch}.")
    return e.RematchOpened(player.id, action.rematch)


def _command(game: Game, player: Player, move: Move) -> e.Event:  # noqa: C901
    command = move.command
    if isinstance(command, _FOR_THE_HOST) and player.id != game.host:
        raise Refusal(Code.NOT_HOST, "Only the host can do that.")
    match command:
        case v1.Vote():
            return moves.cast_vote(game, player, command)
        case v1.PlayCards():
            return moves.play_cards(game, player, command)
        case v1.GiveClue():
            return moves.give_clue(game, player, command)
        case v1.Leave():
            return seating.leave(player, by=None)
        case v1.ChangeColor():
            return seating.change_color(game, _within_allowance(game, player), command.color)
        case v1.Chat():
            return e.ChatPosted(_within_allowance(game, player).id, checked_chat(command.text))
        case v1.Wake():
            if not game.idle:
                raise Refusal(Code.WRONG_PHASE, "The game is not idle.")
            return e.GameWoke(player.id)
        case v1.Rematch():
            raise Refusal(Code.WRONG_PHASE, "A rematch comes after the game is over.")
        case v1.StartGame():
            return hosting.start_game(game, move.deck)
        case v1.AddBot():
            return seating.add_bot(game, command.replaces)
        case v1.ChangeSettings():
            return hosting.change_settings(game, player.id, command.settings)
        case v1.RemovePlayer():
            return seating.leave(game.player(_another(player, command.player)), by=player.id)
        case v1.PassHost():
            heir = seating.person(game, _another(player, command.player))
            return e.HostChanged(heir.id, by=player.id)
        case v1.MoveOn():
            return hosting.move_on(game, player.id, command)
        case v1.EndGame():
            return finish(game, Ending.ENDED_BY_HOST)
        case _:
            assert_never(command)


_FOR_THE_HOST = (
    v1.StartGame,
    v1.AddBot,
    v1.ChangeSettings,
    v1.RemovePlayer,
    v1.PassHost,
    v1.MoveOn,
    v1.EndGame,
)


def _at_the_table(game: Game, player: PlayerId) -> Player:
    found = game.players.get(player)
    if found is None or found.standing == Standing.LEFT:
        raise Refusal(Code.NOT_SEATED, "You have left this game. Join again to play.")
    return found


def _another(host: Player, player: PlayerId) -> PlayerId:
    if player == host.id:
        raise Refusal(Code.WRONG_PLAYER, "Choose a player other than yourself.")
    return player


def _within_allowance(game: Game, player: Player) -> Player:
    if player.messages >= bounds.CHAT_PER_SEAT or game.messages >= bounds.CHAT_PER_GAME:
        raise Refusal(Code.LIMIT_REACHED, "This game has no room for more messages. Play on.")
    return player
