"""What each event does to a game. Nothing is decided here, so old games never change."""

from collections.abc import Iterable
from typing import Any, assert_never

from msgspec.structs import replace

from dixit_protocol.v1 import Phase, Standing
from dixit_server.rules import events as e
from dixit_server.rules.game import Game, Player, Round
from dixit_server.rules.values import Cards, PlayerId, RoundResult


def replay(events: Iterable[e.Event]) -> Game:
    game = None
    for event in events:
        game = evolve(game, event)
    if game is None:
        raise ValueError("A game has at least one event.")
    return game


def evolve(game: Game | None, event: e.Event) -> Game:
    if game is None:
        return _create(event)
    if game.turns_since_a_person_acted and isinstance(event, e.Cause) and _by_a_person(game, event):
        game = replace(game, turns_since_a_person_acted=0, missed_since_a_person_acted=())
    return _apply(replace(game, seq=game.seq + 1), event)


def _create(event: e.Event) -> Game:
    if not isinstance(event, e.GameCreated):
        raise ValueError("A game's first event must be game_created.")
    return Game(event.game, event.seed, event.seed_hash, event.settings, event.rules)


def _by_a_person(game: Game, event: e.Cause) -> bool:
    match event:
        case e.VoteCast() | e.ClueGiven() | e.VetoCast():
            return not game.players[event.player].bot
        case e.CardsPlayed():
            return not (event.late or game.players[event.player].bot)
        case e.MovedOn() | e.HostChanged() | e.GameWoke() | e.SeatsArranged():
            return event.by is not None
        case e.PlayerJoined() | e.PlayerLeft() | e.BotStoodIn() | e.TokenReissued():
            return True
        case e.SettingsChanged() | e.ChatPosted():
            return True
        case e.ColorChanged() | e.GameStarted() | e.GameFinished() | e.RematchOpened():
            return False  # Before the first turn, or after the last.
        case _:
            assert_never(event)


def _apply(game: Game, event: e.Event) -> Game:  # noqa: C901
    match event:
        case e.VoteCast():
            game = _back(game, event.player)
            return _in_round(game, votes={**game.round.votes, event.player: event.cards})
        case e.CardsPlayed():
            game = game if event.late else _back(game, event.player)
            return _lay_down(game, event.player, event.cards)
        case e.ClueGiven(player=player, clue=clue, sound=sound, aloud=aloud):
            game = _back(game, player)
            if event.card is not None:
                game = _lay_down(game, player, (event.card,))
            return _next_phase(
                game, phase=Phase.PLAY, storyteller=player, clue=clue, sound=sound, aloud=aloud
            )
        case e.TableRevealed():
            return _next_phase(game, phase=Phase.VOTE, table=event.table)
        case e.RoundScored():
            return _score(game, event.result)
        case e.RoundStarted():
            return _deal(game, event)
        case e.DeadlineSet():
            return replace(game, deadline=event.deadline)
        case e.HandsPickedUp():
            return _in_round(game, face_down=False)
        case e.VetoCast():
            return _in_round(game, vetoed=event.cards)
        case e.StorytellerChanged():
            return _count_turn(_next_phase(game, storyteller=event.storyteller))
        case e.MovedOn():
            return _in_round(_count_miss(game), out_of_time=True)
        case e.GameStarted():
            return replace(game, started=True, pile=event.pile, turns_since_a_person_acted=0)
        case e.DiscardsReshuffled():
            players = {p.id: replace(p, left_with=()) for p in game.players.values()}
            game = replace(game, players=players, reshuffles=game.reshuffles + 1)
            return replace(game, pile=event.pile, discards=())
        case e.PlayerJoined(player=player, name=name, color=color, bot=bot, standing=standing):
            seat = Player(player, name, color, bot, standing, event.rulesets)
            return replace(game, players={**game.players, player: seat}, joins=game.joins + 1)
        case e.PlayerLeft():
            return _vacate(game, event)
        case e.BotStoodIn():
            return _stand_in(game, event)
        case e.SeatsArranged():
            seats = [
                replace(game.players[s.player], score=s.score, team=s.team) for s in event.seats
            ]
            return replace(game, players={seat.id: seat for seat in seats})
        case e.ColorChanged():
            return _count_message(_at_seat(game, event.player, color=event.color), event.player)
        case e.ChatPosted():
            return _count_message(game, event.player)
        case e.TokenReissued(player=player):
            return _at_seat(game, player, fresh_tokens=game.players[player].fresh_tokens + 1)
        case e.HostChanged():
            return replace(game, host=event.host)
        case e.SettingsChanged(settings=settings, rules=rules):
            deadline = game.deadline if settings.timers == game.settings.timers else None
            return replace(game, settings=settings, rules=rules, deadline=deadline)
        case e.GamePaused():
            return replace(game, paused=True, deadline=None)
        case e.GameResumed():
            return replace(game, paused=False)
        case e.GameIdled():
            return replace(game, idle=True, deadline=None)
        case e.GameWoke():
            return replace(game, idle=False)
        case e.GameFinished(winners=winners, ending=ending):
            return replace(game, winners=winners, ending=ending, deadline=None, idle=False)
        case e.RematchOpened():
            return replace(game, rematch=event.game)
        case e.GameCreated():
            raise ValueError("A game is created only once.")
        case _:
            assert_never(event)


def _at_seat(game: Game, player: PlayerId, **changes: Any) -> Game:
    return replace(game, players={**game.players, player: replace(game.players[player], **changes)})


def _in_round(game: Game, **changes: Any) -> Game:
    return replace(game, round=replace(game.round, **changes))


def _next_phase(game: Game, **changes: Any) -> Game:
    return replace(game, round=replace(game.round, out_of_time=False, **changes), deadline=None)


def _count_turn(game: Game) -> Game:
    return replace(game, turns_since_a_person_acted=game.turns_since_a_person_acted + 1)


def _count_message(game: Game, player: PlayerId) -> Game:
    game = _at_seat(game, player, messages=game.players[player].messages + 1)
    return replace(game, messages=game.messages + 1)


def _count_miss(game: Game) -> Game:
    """However long a table is silent, each storyteller misses once: they may all be on a break."""
    teller, missed = game.round.storyteller, game.missed_since_a_person_acted
    if game.round.phase is not Phase.CLUE or teller is None or teller in missed:
        return game
    game = _at_seat(game, teller, missed=game.players[teller].missed + 1)
    return replace(game, missed_since_a_person_acted=(*missed, teller))


def _back(game: Game, player: PlayerId) -> Game:
    return _at_seat(game, player, missed=0) if game.players[player].missed else game


def _lay_down(game: Game, player: PlayerId, cards: Cards) -> Game:
    hand = tuple([card for card in game.players[player].hand if card not in cards])
    return _in_round(_at_seat(game, player, hand=hand), played={**game.round.played, player: cards})


def _score(game: Game, result: RoundResult) -> Game:
    players = dict(game.players)
    for points in result.points:
        player = players[points.player]
        told = player.told + (player.id == result.storyteller)
        players[player.id] = replace(player, score=points.score, told=told)
    discards = game.discards + game.round.table
    game = replace(game, players=players, discards=discards, last_round=result)
    return _next_phase(game, scored=True)


def _deal(game: Game, event: e.RoundStarted) -> Game:
    players = dict(game.players)
    for player, hand in event.hands.items():
        players[player] = replace(players[player], hand=hand, ever_dealt=True)
    for dealt in event.dealt_in:
        entering = players[dealt.player]
        told = max(entering.told, min([p.told for p in game.seated()], default=0))
        players[dealt.player] = replace(
            entering, standing=Standing.SEATED, score=dealt.score, told=told
        )
    round_ = Round(
        number=event.round,
        scored=False,
        players=tuple(event.hands),
        cards_to_play=event.cards_to_play,
        max_votes=event.max_votes,
        face_down=event.face_down,
        storyteller=event.storyteller,
    )
    pile = game.pile[len(game.pile) - event.pile :]
    return _count_turn(replace(game, players=players, pile=pile, round=round_, deadline=None))


def _vacate(game: Game, event: e.PlayerLeft) -> Game:
    if not event.kept:
        return replace(game, players={k: p for k, p in game.players.items() if k != event.player})
    hand = game.players[event.player].hand
    game = _at_seat(game, event.player, standing=Standing.LEFT, hand=(), left_with=hand)
    return replace(game, discards=game.discards + hand)


def _stand_in(game: Game, event: e.BotStoodIn) -> Game:
    game = _at_seat(
        game,
        event.player,
        name=event.name,
        color=event.color,
        standing=event.standing,
        hand=event.hand,
        left_with=(),
        missed=0,
        bot=True,
    )
    return replace(game, discards=tuple(card for card in game.discards if card not in event.hand))
