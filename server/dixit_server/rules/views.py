"""Who sees what of a game's state."""

from msgspec.structs import replace

from dixit_protocol import v1
from dixit_protocol.v1 import Phase, PlayerId, View, You
from dixit_protocol.v1.options import seat_view
from dixit_server.rules.game import Game


def view_of(game: Game, viewer: PlayerId | None) -> View:
    return personal_view(game, public_view(game), viewer)


def personal_view(game: Game, public: View, viewer: PlayerId | None) -> View:
    if viewer is None or viewer not in game.players:
        return public
    return replace(public, you=_you(game, public, viewer))


def open_view(game: Game) -> View:
    """With every hand showing: only for replaying a game that is over."""
    public = public_view(game)
    return replace(public, open_hands=tuple(_you(game, public, player) for player in game.players))


def public_view(game: Game) -> View:
    round_ = game.round
    playing = round_.phase is Phase.PLAY
    done = round_.played.keys() - {round_.storyteller} if playing else round_.votes.keys()
    players = [
        v1.Player(
            id=p.id,
            name=p.name,
            color=p.color,
            score=p.score,
            bot=p.bot,
            standing=p.standing,
            done=p.id in done,
        )
        for p in game.players.values()
    ]
    return View(
        game=game.id,
        seq=game.seq,
        phase=game.phase,
        settings=game.settings,
        rules=game.rules,
        seed_hash=game.seed_hash,
        host=game.host,
        players=tuple(players),
        round=round_.number,
        storyteller=round_.storyteller,
        clue=round_.clue,
        sound=round_.sound,
        aloud=round_.aloud,
        cards_to_play=round_.cards_to_play,
        max_votes=round_.max_votes,
        table=round_.table,
        waiting_for=game.awaited(),
        deadline=game.deadline,
        idle=game.idle,
        pile=len(game.pile),
        last_round=game.last_round,
        winners=game.winners,
        ending=game.ending,
        rematch=game.rematch,
    )


def _you(game: Game, public: View, player: PlayerId) -> You:
    played, voted = game.round.played.get(player, ()), game.round.votes.get(player, ())
    return seat_view(public, player, game.players[player].hand, played, voted)
