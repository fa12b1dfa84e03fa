"""Games played over HTTP."""

import asyncio
import json
import re

import pytest

from tests.wire import Viewer, legal_move, play_until, refusal


@pytest.mark.parametrize(("players", "rounds"), [(3, 13), (4, 15), (5, 11), (6, 8)])
async def test_a_game_runs_to_the_last_card(server, players, rounds):
    seats = await server.started(players, target_score=1000)
    view = await play_until(seats)
    assert (view["round"], view["ending"]) == (rounds, "last_card")
    best = max(player["score"] for player in view["players"])
    assert view["winners"] == [p["id"] for p in view["players"] if p["score"] == best]
    assert [entry["seq"] for entry in await seats[0].events()] == list(range(1, view["seq"] + 1))


async def test_five_votes_in_one_instant_all_count_and_score_once(server):
    seats = await server.started(6)
    await play_until(seats, "vote")
    votes = [legal_move(await seat.view()) for seat in seats[1:]]
    acks = await asyncio.gather(*(s.send(vote) for s, vote in zip(seats[1:], votes, strict=True)))
    kinds = await seats[0].kinds()
    assert (len(set(acks)), kinds.count("vote_cast"), kinds.count("round_scored")) == (5, 5, 1)


async def test_a_spectator_cannot_move_and_a_guest_cannot_start(server):
    ann, bo, _ = await server.lobby(3)
    before = await ann.view()
    assert await refusal(ann.spectator().do("start_game")) == "token_required"
    assert await refusal(bo.do("start_game")) == "not_host"
    assert await ann.view() == before


async def test_a_resent_command_gets_its_first_ack_from_a_restarted_server(start_server):
    first = await start_server()
    ann, *_ = await first.started()
    clue = legal_move(await ann.view())
    seq = await ann.send(clue, "c1")
    await first.stop()
    ann = ann.on(await start_server())
    assert await ann.send(clue, "c1") == seq
    assert await ann.send({"type": "leave"}, "c1") == seq
    assert (await ann.view())["seq"] == seq


async def test_a_command_sent_three_times_at_once_happens_once(server):
    ann = await server.create()
    acks = await asyncio.gather(*(ann.send({"type": "add_bot"}, "c1") for _ in range(3)))
    assert len(set(acks)) == 1
    assert len((await ann.view())["players"]) == 2


async def test_a_command_id_belongs_to_its_seat_and_a_refusal_does_not_spend_it(server):
    ann, bo = await server.lobby(2)
    assert await refusal(bo.send({"type": "start_game"}, "c1")) == "not_host"
    hello = {"type": "chat", "text": "Hello"}
    assert await ann.send(hello, "c1") + 1 == await bo.send(hello, "c1")


async def test_join_tapped_three_times_gives_one_seat_that_works(server):
    ann = await server.create()
    tap = ("POST", f"{ann.path}/players", {"name": "Bo"})
    seats = await asyncio.gather(
        *(server.call(*tap, headers={"Idempotency-Key": "k"}) for _ in range(3))
    )
    assert seats[0] == seats[1] == seats[2]
    view = await Viewer(server, **seats[0]).view()
    assert (len(view["players"]), view["you"]["player"]) == (2, seats[0]["player"])
    assert await refusal(server.call(*tap)) == "name_taken"


async def test_create_retried_on_any_node_gives_one_game(start_server):
    nodes = [await start_server(), await start_server()]
    request = ("POST", "v1/games", {"name": "Ann", "settings": {"listed": True}})
    seats = await asyncio.gather(
        *(node.call(*request, headers={"Idempotency-Key": "k"}) for node in nodes * 2)
    )
    assert all(seat == seats[0] for seat in seats)
    assert len((await nodes[0].get("v1/games"))["games"]) == 1


async def test_another_request_under_the_same_key_does_not_get_that_seat(server):
    ann = await server.create()
    bo, cy = [
        await server.call(
            "POST", f"{ann.path}/players", {"name": n}, headers={"Idempotency-Key": "1"}
        )
        for n in ("Bo", "Cy")
    ]
    assert bo["player"] != cy["player"] and bo["token"] != cy["token"]


@pytest.mark.parametrize(
    "text", ["Li", "李", "👨‍👩‍👧 Zoë", "مريم", "<b>'; DROP TABLE events; --", '\\u0000 "', "%s {0}"]
)
async def test_names_and_clues_come_back_as_typed_after_a_restart(start_server, text):
    first = await start_server()
    host = await first.create(f"  {text} ", listed=True)
    await host.invite("Bo"), await host.invite("Cy")
    await host.do("start_game")
    await host.send(legal_move(await host.view()) | {"clue": text})
    second = await start_server()
    view = await host.on(second).view()
    assert (view["players"][0]["name"], view["clue"]) == (text, text)
    assert (await second.get("v1/games"))["games"][0]["players"][0] == text


async def test_a_game_id_is_case_blind_and_free_of_look_alikes(server):
    ann = await server.create()
    assert re.fullmatch(r"[^01ilou]{12}", ann.game)
    assert (await Viewer(server, ann.game.upper()).view())["game"] == ann.game


async def test_no_token_is_stored_or_recorded(server, database):
    seats = await server.started(3, target_score=1)
    await play_until(seats)
    stored = await database.value("SELECT string_agg(events::text, '') FROM events")
    record = (await seats[0].record()).decode()
    for seat in seats:
        assert seat.token not in stored + record and seat.token.encode().hex() not in stored
    assert all(set(json.loads(line)) == {"seq", "at", "event"} for line in record.splitlines()[1:])


async def test_timers_may_be_null_or_written_as_whole_floats(server):
    ann = await server.create(timers={"clue": 30.0, "vote": None})
    assert json.dumps((await ann.view())["settings"]["timers"]) == '{"clue": 30}'
    await ann.do("change_settings", settings={"timers": None})
    assert (await ann.view())["settings"]["timers"] == {}
    assert await refusal(server.create(timers={"clue": 1.5})) == "malformed"


async def test_a_large_cookie_from_a_neighbouring_site_does_no_harm(server):
    assert "version" in await server.get("v1/info", headers={"Cookie": "c=" + "x" * 20_000})
