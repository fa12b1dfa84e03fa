"""What holds after every event of any game."""

import re
from collections import Counter
from random import Random
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from dixit_protocol import v1
from dixit_server.rules import events as e
from dixit_server.rules.actions import Join, Move, TimeOut
from dixit_server.rules.decide import decide
from dixit_server.rules.evolve import evolve, replay
from dixit_server.rules.moves import awaited
from dixit_server.rules.refusal import Refusal
from dixit_server.rules.views import view_of
from dixit_server.rules.wire import insiders, project, project_entry
from dixit_server.store.rows import as_json, decode_event
from tests.rules.random_games import random_game, random_steps


def for_games(number):
    seeded = settings(max_examples=number, deadline=None, derandomize=True, database=None)
    return lambda test: seeded(given(seed=st.integers(0, 2**32))(test))


def states(table):
    game = None
    for entry in table.entries:
        game = evolve(game, entry.event)
        yield entry, game


def viewers(table):
    return [None, *(f"p{n}" for n in range(1, table.game.joins + 1))]


def outcome(game, action):
    try:
        return decide(game, action, 2**50)
    except Refusal as refusal:
        return refusal.code, refusal.message


def accepted(game, action):
    return isinstance(outcome(game, action), list)


def test_the_random_games_reach_every_event_and_ending():
    events = [entry.event for seed in range(150) for entry in random_game(seed).entries]
    assert {type(event) for event in events} == set(get_args(e.Event)) - {e.RematchOpened}
    endings = {event.ending for event in events if isinstance(event, e.GameFinished)}
    assert endings == set(v1.Ending) - {"event_limit"}


@for_games(150)
def test_every_card_is_always_in_exactly_one_place(seed):
    table = random_game(seed)
    for _, game in states(table):
        cards = [*game.pile, *game.discards, *(c for p in game.players.values() for c in p.hand)]
        if not game.round.scored:
            cards += [card for played in game.round.played.values() for card in played]
        assert sorted(cards) == (list(table.deck) if game.started else [])


@for_games(100)
def test_replaying_the_stored_events_gives_the_live_state(seed):
    table = random_game(seed)
    assert replay(decode_event(as_json(entry.event)) for entry in table.entries) == table.game


@for_games(150)
def test_rounds_are_scored_once_each_and_in_order(seed):
    events = [entry.event for entry in random_game(seed).entries]
    scored = [event.result.round for event in events if isinstance(event, e.RoundScored)]
    assert scored == list(range(1, len(scored) + 1))


@for_games(40)
def test_the_reducer_gives_the_servers_view_to_every_viewer_after_every_event(seed):
    table = random_game(seed)
    views = dict.fromkeys(viewers(table))
    for entry, game in states(table):
        for viewer, view in views.items():
            sent = v1.decode(v1.encode(project_entry(entry, viewer)), v1.Entry)
            views[viewer] = v1.reduce(view, [sent], viewer)
            assert views[viewer] == view_of(game, viewer)


@for_games(80)
def test_an_unfinished_game_can_always_be_moved_on(seed):
    for table, _ in random_steps(seed):
        game = table.game
        if game.ending is not None:
            continue
        people = [person.id for person in game.people()]
        assert game.host in people if people else game.host is None
        if game.phase in ("lobby", "paused"):
            assert accepted(game, Move(game.host, v1.EndGame()))
            assert len(game.present()) >= 3 or accepted(game, Join("Somebody"))
            assert game.phase == "lobby" or len(game.seated()) < 3
            continue
        assert len(awaited(game)) > 0
        for player in awaited(game):
            you = view_of(game, player).you
            assert len(you.choices) >= you.min_cards > 0
        assert accepted(game, TimeOut()) == (game.timer is not None and not game.idle)


@for_games(15)
def test_a_view_offers_exactly_the_commands_that_would_be_accepted(seed):
    for table, _ in random_steps(seed, most=120):
        game = table.game
        for player in game.players.values():
            you, number = view_of(game, player.id).you, game.round.number
            others = [p for p in game.players if p != player.id]
            tries = [
                *[v1.GiveClue(round=number, card=card, clue="Ah") for card in player.hand[:1]],
                v1.PlayCards(round=number, cards=player.hand[: game.round.cards_to_play]),
                *[v1.Vote(round=number, cards=(card,)) for card in game.round.table[:3]],
            ]
            if not player.bot:
                tries += [
                    *(v1.Leave(), v1.Wake(), v1.Rematch(), v1.StartGame(), v1.EndGame()),
                    *(v1.AddBot(), v1.Chat(text="Hi"), v1.ChangeColor(color=player.color)),
                    v1.ChangeSettings(settings=v1.SettingsChange()),
                    v1.MoveOn(round=number, phase=game.phase),
                    *[kind(player=p) for kind in (v1.RemovePlayer, v1.PassHost) for p in others],
                ]
            deck = tuple(map(str, range(84)))
            allowed = [c for c in tries if accepted(game, Move(player.id, c, deck=deck))]
            assert set(you.can) == {v1.type_name(command) for command in allowed}


@for_games(30)
def test_nobody_is_sent_a_card_they_have_not_held_or_seen_on_the_table(seed):
    table = random_game(seed)
    known = {viewer: set() for viewer in viewers(table)}
    for entry, game in states(table):
        for viewer, cards in known.items():
            cards.update(
                game.round.table, game.players[viewer].hand if viewer in game.players else ()
            )
            sent = v1.encode([project(entry.event, viewer), view_of(game, viewer)]).decode()
            assert set(re.findall(r"card-\d+", sent)) <= cards
            assert game.seed not in sent
            if viewer not in insiders(entry.event):
                assert project(entry.event, viewer) == project(entry.event, None)


def with_other_secrets(game, viewer, chance):
    """The same game as far as `viewer` may know, with everything else dealt and chosen anew."""
    round_ = game.round
    others = [player for player in game.players if player != viewer]
    hiding = [] if round_.scored else [player for player in others if player in round_.played]
    face_down = [card for player in hiding for card in round_.played[player]]
    unseen = [*game.pile, *game.discards, *(c for p in others for c in game.players[p].hand)]
    swap = {}
    for cards in [unseen, face_down] if round_.table else [unseen + face_down]:
        swap |= dict(zip(cards, chance.sample(cards, len(cards)), strict=True))

    def swapped(cards):
        return tuple(swap[card] for card in cards)

    votes = {
        player: tuple(chance.sample(round_.table, chance.randint(1, round_.max_votes)))
        for player in round_.votes
        if player != viewer and not round_.scored and len(round_.table) > 1
    }
    played = {player: swapped(round_.played[player]) for player in hiding}
    hands = {p: replace(game.players[p], hand=swapped(game.players[p].hand)) for p in others}
    return replace(
        game,
        seed=chance.randbytes(32).hex(),
        pile=swapped(game.pile),
        discards=swapped(game.discards),
        players=game.players | hands,
        round=replace(round_, played=round_.played | played, votes=round_.votes | votes),
    )


@for_games(30)
def test_games_that_differ_only_in_secrets_look_and_refuse_alike(seed):
    chance, differed = Random(seed), Counter()
    for table, _ in random_steps(seed, most=120):
        game, number = table.game, table.round
        viewer = chance.choice([None, *game.players])
        twin = with_other_secrets(game, viewer, chance)
        differed[twin.pile != game.pile] += game.started
        assert view_of(twin, viewer) == view_of(game, viewer)
        for card in [*game.round.table, *chance.sample(table.deck, 5)] if viewer else ():
            for probe in (
                v1.GiveClue(round=number, card=card, clue="Ah"),
                v1.PlayCards(round=number, cards=(card,)),
                v1.Vote(round=number, cards=(card,)),
            ):
                here, there = (outcome(g, Move(viewer, probe)) for g in (game, twin))
                assert here[0] == there[0] if isinstance(here, list) else here == there
    assert differed[True] or not differed[False]


@for_games(30)
def test_a_rivals_move_looks_the_same_whichever_cards_it_names(seed):
    table = random_game(seed)
    for entry in table.entries:
        match event := entry.event:
            case e.VoteCast() | e.CardsPlayed():
                twin = replace(event, cards=("other", "cards"))
            case e.ClueGiven():
                twin = replace(event, card="other")
            case _:
                continue
        for viewer in viewers(table):
            assert (project(twin, viewer) == project(event, viewer)) == (viewer != event.player)
