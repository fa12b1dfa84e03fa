"""Party and Team, through the Python client, the example bots and `dixit watch`."""

import io
import re

import pytest

from dixit_client import Record
from dixit_protocol.v1 import Code, SettingsChange
from dixit_server.records.verifying import verify
from dixit_server.records.writing import write_record
from dixit_server.rules.evolve import evolve
from dixit_server.rules.views import view_of
from dixit_server.rules.wire import project_entry
from tests.client.party import lobby, play_to, refused, take_turns, with_bots
from tests.client.programs import outcome, run, running
from tests.client.test_examples import EXAMPLES, PYTHON, complaints
from tests.client.test_watch import WATCH
from tests.rules.random_games import game_of, seeded_script
from tests.sounds.recordings import wav

both = pytest.mark.parametrize("ruleset", ["party", "team"])


@both
async def test_one_person_and_bots_play_to_a_record_that_verifies(client, ruleset):
    ann = await with_bots(client, 7, ruleset=ruleset)
    await ann.start_game()
    await take_turns(ann)
    assert (ann.view.ending, ann.view.round) == ("last_lap", 8)
    assert verify(io.BytesIO(bytes(await client.record(ann.link)))).game.winners == ann.view.winners


@both
async def test_the_example_bot_plays_it(client, ruleset):
    ann = await with_bots(client, 4, ruleset=ruleset)
    async with running(*PYTHON, EXAMPLES / "bot.py", ann.link, "Robo") as bot:
        await ann.until(lambda view: len(view.players) == 6)
        await ann.start_game()
        await take_turns(ann)
        status, _, errors = await outcome(bot)
    assert (status, complaints(errors), ann.view.round) == (0, [], 6)


async def test_a_program_that_names_no_rulesets_is_seated_only_where_it_can_play(client):
    (ann,) = await lobby(client, 1, ruleset="party")
    with refused(Code.RULESET_UNSUPPORTED):
        await client.join(ann.link, "Bo")
    await ann.change_settings(SettingsChange(ruleset="odyssey"))
    await client.join(ann.link, "Bo")


async def test_a_blind_clue_may_be_a_recording(client):
    ann = await with_bots(client, 5, ruleset="party")
    await ann.start_game()
    await ann.give_blind_clue(sound=(sound := await ann.upload_sound(wav())))
    assert await client.sound(ann.link, sound) == wav()
    await ann.end_game()
    assert len(verify(io.BytesIO(bytes(await client.record(ann.link)))).recordings) == 1


@both
def test_a_record_replays_through_every_seat_as_the_server_showed_it(ruleset):
    for seed in range(12):
        script = seeded_script(seed, 100)
        table = game_of(script._replace(settings=script.settings | {"ruleset": ruleset}))
        record = Record(write_record(table.entries))
        for player in [None, *table.game.players]:
            game = None
            for stored, seen in zip(table.entries, record.steps(player), strict=True):
                game = evolve(game, stored.event)
                assert seen == (project_entry(stored, player), view_of(game, player))


async def test_party_is_told_with_the_hand_after_the_clue_and_the_veto_marked(client):
    games = ann, *_ = await lobby(client, 6, ruleset="party")
    await ann.start_game()
    await play_to(games, "finished")
    status, output, errors = await run(*WATCH, ann.link, "--as", "bo")
    assert (status, errors) == (0, "")
    assert "party rules, 1 lap." in output and "'s card:" not in output
    assert output.count('"Far away"\nBo holds:') == output.count("Bo holds:") == 6
    assert len(re.findall(r"chosen by .* \(vetoed\)", output)) == 6
    assert "The game is over: the last lap was played." in output


async def test_team_is_told_by_teams(client):
    games = ann, *_ = await lobby(client, 6, ruleset="team")
    await ann.arrange_seats("p1", "p3", "p5", "p2", "p4", "p6")
    await ann.start_game()
    await play_to(games, "finished")
    status, output, errors = await run(*WATCH, ann.link)
    assert (status, errors) == (0, "")
    assert "Teams: Ann & Bo, Cy & Di, Ed & Flo." in output
    assert f"Cy & Di {ann.view.players[1].score}" in output.splitlines()[-1]
