"""The host's say over the game as a whole."""

from msgspec.structs import replace

from dixit_protocol.v1 import Code, MoveOn, Phase, PlayerId, SettingsChange
from dixit_server.rules import events as e
from dixit_server.rules import rulesets
from dixit_server.rules.game import Game
from dixit_server.rules.refusal import Refusal
from dixit_server.rules.shuffle import shuffled


def change_settings(game: Game, host: PlayerId, change: SettingsChange) -> e.Event:
    old, new = game.settings, rulesets.changed(game.settings, change)
    if game.started:
        if replace(new, timers=old.timers, listed=old.listed, locked=old.locked) != old:
            message = "Once the game has started, only timers, listed and locked may change."
            raise Refusal(Code.WRONG_PHASE, message)
        return e.SettingsChanged(host, new, game.rules)
    rules = rulesets.rules_for(new)
    if len(game.players) > rules.max_players:
        message = f"The {rules.id} rules seat {rules.max_players}. Remove some players first."
        raise Refusal(Code.TOO_MANY_PLAYERS, message)
    return e.SettingsChanged(host, new, rules)


def start_game(game: Game, deck: e.Cards) -> e.Event:
    if game.started:
        raise Refusal(Code.WRONG_PHASE, "The game has already started.")
    players, fewest = len(game.players), game.rules.min_players
    if players < fewest:
        message = f"A game needs {fewest} players. Invite someone, or add a bot."
        raise Refusal(Code.TOO_FEW_PLAYERS, message)
    needed = rulesets.cards_needed(players)
    if len(deck) < needed:
        message = f"{players} players need {needed} cards, and this deck has {len(deck)}."
        raise Refusal(Code.DECK_TOO_SMALL, message)
    return e.GameStarted(shuffled(game.seed, "deck", deck))


def move_on(game: Game, host: PlayerId, move: MoveOn) -> e.Event:
    if move.phase not in (Phase.CLUE, Phase.PLAY, Phase.VOTE):
        raise Refusal(Code.WRONG_PHASE, "Only the clue, play and vote phases can be moved on.")
    game.round_in(Phase(move.phase), number=move.round)
    return e.MovedOn(host, game.awaited())
