"""What holds after every event of any game."""

import os
import re
from collections import Counter
from itertools import pairwise
from random import Random
from typing import get_args

import hypothesis
import pytest
from hypothesis import find, given, settings
from msgspec.structs import replace

from dixit_protocol import v1
from dixit_server.rules import events as e
from dixit_server.rules.actions import Move, TimeOut
from dixit_server.rules.dealing import deal
from dixit_server.rules.decide import advance, decide
from dixit_server.rules.evolve import evolve, replay
from dixit_server.rules.moves import awaited
from dixit_server.rules.refusal import Refusal
from dixit_server.rules.views import view_of
from dixit_server.rules.wire import insiders, project, project_entry
from dixit_server.store.rows import as_json, decode_event
from tests.rules.random_games import game_of, newcomer, random_game, scripts, steps_of
from tests.rules.stories import EVERY_RULESET

EFFORT = int(os.environ.get("RULES_EFFORT", "1"))


def for_games(number, *rulesets):
    """Check so many games of each of those rulesets, or of all."""

    def parametrized(check):
        @pytest.mark.parametrize("ruleset", rulesets or EVERY_RULESET)
        @settings(max_examples=number * EFFORT, deadline=None, database=None)
        @hypothesis.seed(check.__name__)
        @given(script=scripts())
        def test(ruleset, script):
            check(script._replace(settings=script.settings | {"ruleset": ruleset}))

        return test

    return parametrized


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


@for_games(50)
def test_every_card_is_always_in_exactly_one_place(script):
    table = game_of(script)
    for _, game in states(table):
        cards = [*game.pile, *game.discards, *(c for p in game.players.values() for c in p.hand)]
        if not game.round.scored:
            cards += [card for played in game.round.played.values() for card in played]
        assert sorted(cards) == (list(table.deck) if game.started else [])


@for_games(25)
def test_replaying_the_stored_events_gives_the_live_state(script):
    table = game_of(script)
    assert replay(decode_event(as_json(entry.event)) for entry in table.entries) == table.game


@for_games(50)
def test_rounds_are_scored_once_each_and_in_order(script):
    events = [entry.event for entry in game_of(script).entries]
    scored = [event.result.round for event in events if isinstance(event, e.RoundScored)]
    assert scored == list(range(1, len(scored) + 1))


@for_games(15)
def test_the_reducer_gives_the_servers_view_to_every_viewer_after_every_event(script):
    table = game_of(script)
    views = dict.fromkeys(viewers(table))
    for entry, game in states(table):
        for viewer, view in views.items():
            sent = v1.decode(v1.encode(project_entry(entry, viewer)), v1.Entry)
            views[viewer] = v1.reduce(view, [sent], viewer)
            assert views[viewer] == view_of(game, viewer)


def short_of_players(game):
    teams = Counter(player.team for player in game.seated())
    return len(game.seated()) < game.rules.min_players or (game.rules.teams and 1 in teams.values())


@for_games(40)
def test_an_unfinished_game_can_always_be_moved_on(script):
    for table, _ in steps_of(script):
        game = table.game
        if game.ending is not None:
            continue
        people = [person.id for person in game.people()]
        assert game.host in people if people else game.host is None
        if game.phase in ("lobby", "paused"):
            assert accepted(game, Move(game.host, v1.EndGame()))
            assert len(game.present()) == game.rules.max_players or accepted(game, newcomer(game))
            assert game.phase == "lobby" or short_of_players(game)
            continue
        assert len(awaited(game)) > 0
        for player in awaited(game):
            you = view_of(game, player).you
            assert len(you.choices) >= you.min_cards > 0 or you.can[0] == "give_blind_clue"
        assert accepted(game, TimeOut()) == (game.timer is not None and not game.idle)


@for_games(40, "party", "team")
def test_newcomers_can_always_end_a_pause(script):
    for table, _ in steps_of(script):
        game = table.game
        while game.phase == "paused" and game.rules.reshuffle:
            assert len(game.present()) < game.rules.max_players
            game = advance(game, newcomer(game), table.now)[1]


@for_games(12)
def test_a_view_offers_exactly_the_commands_that_would_be_accepted(script):
    for table, _ in steps_of(script):
        game = table.game
        for player in game.players.values():
            you, number = view_of(game, player.id).you, game.round.number
            others = [p for p in game.players if p != player.id]
            tries = [
                *[v1.GiveClue(round=number, card=card, clue="Ah") for card in player.hand[:1]],
                v1.GiveBlindClue(round=number, clue="Ah"),
                *[v1.Veto(round=number, cards=(card,)) for card in game.round.table[:1]],
                v1.PlayCards(round=number, cards=player.hand[: game.round.cards_to_play]),
                *[v1.Vote(round=number, cards=(card,)) for card in game.round.table[:3]],
            ]
            tries += [
                *(v1.Leave(), v1.Wake(), v1.Rematch(), v1.StartGame(), v1.EndGame()),
                *(v1.AddBot(), v1.Chat(text="Hi"), v1.ChangeColor(color=player.color)),
                v1.ChangeSettings(settings=v1.SettingsChange()),
                v1.ArrangeSeats(players=tuple(game.players)),
                v1.MoveOn(round=number, phase=game.phase),
                *[kind(player=p) for kind in (v1.RemovePlayer, v1.PassHost) for p in others],
            ]
            deck = tuple(map(str, range(84)))
            allowed = [c for c in tries if accepted(game, Move(player.id, c, deck=deck))]
            assert set(you.can) == {v1.type_name(command) for command in allowed}


@for_games(12)
def test_nobody_is_sent_a_card_they_have_not_held_or_seen_on_the_table(script):
    table = game_of(script)
    known = {viewer: set() for viewer in viewers(table)}
    for entry, game in states(table):
        for viewer, cards in known.items():
            blind = game.rules.id == "party" and game.round.clue is None
            if viewer in game.players and not blind:
                cards.update(game.players[viewer].hand)
            cards.update(game.round.table)
            sent = v1.encode([project(entry.event, viewer), view_of(game, viewer)]).decode()
            assert set(re.findall(r"card-\d+", sent)) <= cards
            assert game.seed not in sent
            if viewer not in insiders(entry.event):
                assert project(entry.event, viewer) == project(entry.event, None)


def with_other_secrets(game, viewer, chance):
    """The same game as far as `viewer` may know, with everything else dealt and chosen anew."""
    round_ = game.round
    blind = game.rules.id == "party" and round_.clue is None
    others = [player for player in game.players if player != viewer or blind]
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
    if round_.vetoed and viewer != round_.storyteller and not round_.scored:
        round_ = replace(round_, vetoed=(chance.choice(round_.table),))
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


@for_games(12)
def test_games_that_differ_only_in_secrets_look_and_refuse_alike(script):
    chance, differed = Random(script.seed), Counter()
    for table, _ in steps_of(script):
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
                v1.Veto(round=number, cards=(card,)),
            ):
                here, there = (outcome(g, Move(viewer, probe)) for g in (game, twin))
                assert here[0] == there[0] if isinstance(here, list) else here == there
    assert differed[True] or not differed[False]


@for_games(12)
def test_a_rivals_move_looks_the_same_whichever_cards_it_names(script):
    table = game_of(script)
    for entry in table.entries:
        match event := entry.event:
            case e.VoteCast() | e.CardsPlayed() | e.VetoCast():
                twin = replace(event, cards=("other", "cards"))
            case e.ClueGiven(card=str()):
                twin = replace(event, card="other")
            case _:
                continue
        for viewer in viewers(table):
            assert (project(twin, viewer) == project(event, viewer)) == (viewer != event.player)


@for_games(40, "party")
def test_in_party_nobody_is_sent_a_hand_before_the_clue(script):
    table = game_of(script)
    for entry, game in states(table):
        if game.rules.id == "party" and game.round.clue is None:
            for viewer in viewers(table):
                view = replace(view_of(game, viewer), last_round=None)
                assert b"card-" not in v1.encode([project(entry.event, viewer), view])


@for_games(40, "party")
def test_a_hand_passed_on_is_the_same_whichever_of_its_cards_was_drawn_last(script):
    for (_, game), (following, _) in pairwise(states(game_of(script))):
        dealt = following.event
        if game.rules.id != "party" or not isinstance(dealt, e.RoundStarted):
            continue
        giver = game.players[next(iter(dealt.hands))]
        if game.round.scored and len(giver.hand) == 4:
            # The giver held the top card, and now draws one of those that they held.
            held = replace(giver, hand=(game.pile[0], *giver.hand[:0:-1]))
            twin = replace(game, players=game.players | {giver.id: held})
            assert deal(replace(twin, pile=(giver.hand[0], *game.pile[1:]))) == dealt


@for_games(100, "team")
def test_partners_sit_opposite_and_share_a_score(script):
    for table, _ in steps_of(script):
        game = table.game
        if game.rules.id != "team" or not game.started:
            continue
        sizes = Counter(player.team for player in game.present() if player.team)
        assert set(sizes.values()) <= {1, 2}
        paired = [player for player in game.present() if sizes[player.team] == 2]
        sides = [(player.team, player.score) for player in paired]
        assert sides[: len(sides) // 2] == sides[len(sides) // 2 :]
        without = [player for player in game.present() if player.team is None]
        assert len(without) <= (0 if 1 in sizes.values() else 1)


@for_games(40, "party", "team")
def test_nobody_tells_more_often_than_the_laps_allow(script):
    table = game_of(script)
    told = Counter(x.event.player for x in table.entries if isinstance(x.event, e.ClueGiven))
    assert max(told.values(), default=0) <= (table.game.rules.laps or len(table.entries))


def test_a_failure_shrinks_to_the_steps_that_it_needs():
    def stood_in(script):
        return game_of(script).count(e.BotStoodIn)

    found = find(scripts(), stood_in, settings=settings(database=None), random=Random(1))
    assert [kind for kind, _ in found.steps] == ["move", "leave", "stand_in"]
