"""Spectators: live games, replays, records and lists."""

import asyncio
import hashlib
import json
import re

from dixit_server.history import log
from tests.live import eventually
from tests.wire import Refused, play_until, refusal


async def test_nothing_sent_to_a_rival_or_a_spectator_holds_a_secret(server):
    ann, bo, cy, di = seats = await server.lobby()
    viewers = {"rival": di, "spectator": di.spectator()}
    links = {who: await viewer.hello(after=0, views=True) for who, viewer in viewers.items()}
    await ann.do("start_game")
    await ann.move(), await bo.move(), await cy.move()
    seq = (await ann.view())["seq"]
    game = server.node.registry.games[ann.game].log.game
    deck = {card["id"] for card in (await server.get(f"v1/decks/{game.settings.deck}"))["cards"]}
    for who, viewer in viewers.items():
        await links[who].until(seq)
        heard = [links[who].frames, (await viewer.hello()).frames, await viewer.events()]
        heard += [await viewer.view(at=at) for at in range(1, seq + 1)]
        for request in (
            viewer.view(**{"as": ann.player}),
            viewer.view(**{"as": "all", "at": 1}),
            viewer.events(**{"as": ann.player}),
            server.get(f"{viewer.path}/record", token=viewer.token),
            viewer.do("play_cards", round=1, cards=[game.pile[0]]),
        ):
            (refused,) = await asyncio.gather(request, return_exceptions=True)
            assert isinstance(refused, Refused)
            heard.append(refused.problem)
        words = set(re.findall(r'"([^"]*)"', json.dumps(heard)))
        assert words & deck == set(game.players[di.player].hand if who == "rival" else ())
        assert not any(
            secret in json.dumps(heard) for secret in [game.seed, *(s.token for s in seats)]
        )


async def test_a_finished_game_replays_at_any_moment_through_any_seat(start_server, monkeypatch):
    monkeypatch.setattr(log, "_CHECKPOINT_EVERY", 7)
    seats = await (await start_server()).started(3, target_score=6)
    link = await seats[1].hello(views=True)
    end = await play_until(seats)
    await link.until(end["seq"])
    spectator = seats[0].spectator().on(await start_server())
    as_bo = {"as": seats[1].player}
    views = [frame["view"] for frame in link.frames if "view" in frame]
    for seen in views[::-1] + views:
        assert await spectator.view(at=seen["seq"], **as_bo) == seen
    assert await spectator.events(**as_bo) == await seats[1].events()
    opened = await spectator.view(at=views[0]["seq"], **{"as": "all"})
    assert [len(you["hand"]) for you in opened["open_hands"]] == [7, 7, 7]
    assert await refusal(spectator.view(**{"as": "p9"})) == "unknown_player"


async def test_a_replay_is_untouched_by_a_later_change_of_the_rules(start_server, monkeypatch):
    seats = await (await start_server()).started(3, target_score=6)
    end = await play_until(seats)
    for rule in ("flow.score_round", "flow.shuffled", "flow.deal", "settings.VARIANTS"):
        monkeypatch.setattr(f"dixit_server.rules.{rule}", None)
    assert await seats[0].on(await start_server()).view() == end


async def test_the_record_reveals_the_seed_that_was_committed_to(server):
    seats = await server.started(3, target_score=1)
    end = await play_until(seats)
    header, *entries = map(json.loads, (await seats[0].record()).splitlines())
    assert header["events"] == len(entries) == end["seq"]
    assert (
        hashlib.sha256(bytes.fromhex(entries[0]["event"]["seed"])).hexdigest() == end["seed_hash"]
    )


async def test_a_long_poll_waits_for_the_next_event(server):
    ann = await server.create()
    assert await ann.events(after=3, wait="0.01") == []
    poll = asyncio.create_task(ann.events(after=3, wait=60))
    await eventually(lambda: len(server.node.registry.games[ann.game].subscribers))
    await ann.invite("Bo")
    assert [entry["event"]["name"] for entry in await poll] == ["Bo"]


async def test_a_poller_from_another_history_is_told_so(server):
    ann = await server.create()
    assert await refusal(ann.events(after=2, after_at=1)) == "history_changed"


async def test_only_listed_games_are_listed_newest_first_and_by_status(server):
    await server.create()
    await (await server.create(listed=True)).do("end_game")
    lobbies = [(await server.create(listed=True)).game for _ in range(5)]
    playing, finished = [await server.started(3, listed=True, target_score=1) for _ in range(2)]
    end = await play_until(finished)

    pages = [await server.get("v1/games", status="lobby", limit=2)]
    while pages[-1]["next"]:
        pages.append(
            await server.get("v1/games", status="lobby", limit=2, cursor=pages[-1]["next"])
        )
    found = [game for page in pages for game in page["games"]]
    assert (len(pages), sorted(game["game"] for game in found)) == (3, sorted(lobbies))
    assert found == sorted(found, key=lambda game: -game["created_at"])

    (live,) = (await server.get("v1/games", status="playing"))["games"]
    assert (live["game"], live["round"], live["free_seats"]) == (playing[0].game, 1, 3)
    (over,) = (await server.get("v1/games", status="finished"))["games"]
    assert over["winners"] == [p["name"] for p in end["players"] if p["id"] in end["winners"]]
    assert len((await server.get("v1/games"))["games"]) == 7
