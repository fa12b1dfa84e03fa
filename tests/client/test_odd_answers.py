"""The client before a proxy's errors, a struggling server and a newer one."""

import asyncio
import logging
import time

import pytest

from dixit_client import BadUrl, Client, DixitError, Reset, Unreachable
from dixit_protocol.v1 import Code, Seat, UnknownEvent
from tests.client.party import lobby, refused, take


@pytest.fixture
async def behind(front, opened):
    return await opened(Client(front.url))


@pytest.fixture
async def ann(behind):
    return (await lobby(behind, 1))[0]


async def test_a_passing_refusal_is_retried_under_its_id_and_not_overtaken(front, ann):
    for code in ("rate_limited", "unavailable", "internal"):
        front.answers, front.heard = [{"code": code, "retry_after": 0.2}], []
        began = time.monotonic()
        first, second = await asyncio.gather(ann.chat("One"), ann.chat("Two"))
        assert time.monotonic() - began >= 0.2
        assert second == first + 1
        assert front.commands[0] == front.commands[1]
        assert [frame["command"]["text"] for frame in front.commands] == ["One", "One", "Two"]


async def test_a_command_that_always_trips_the_server_stops_blocking_the_seat(front, opened):
    (ann,) = await lobby(await opened(Client(front.url, patience=0.3)), 1)
    front.answers = [{"code": "internal"}] * 100
    with refused(Code.INTERNAL):
        await ann.chat("Cursed")
    front.answers = []
    assert await ann.chat("Fine") == 4


async def test_a_code_from_a_newer_server_is_a_refusal(front, ann):
    front.answers = [{"code": "too_rude"}]
    with refused("too_rude"):
        await ann.chat("Hello")


async def test_a_command_too_large_for_a_proxy_fails_instead_of_looping(front, ann):
    front.answers = [1009]
    with refused(Code.TOO_LARGE):
        await ann.chat("Long")
    await ann.chat("Short")
    assert [frame["command"]["text"] for frame in front.commands] == ["Long", "Short"]


async def test_a_join_is_retried_under_one_key(front, behind, ann):
    front.refusing, front.losing, front.requests = [502, 503], [504], []
    await behind.join(ann.link, "Bo")
    keys = [request.headers["Idempotency-Key"] for request in front.requests]
    assert len(keys) == 4 and len(set(keys)) == 1
    await ann.chat("Hello")
    assert [player.name for player in ann.view.players] == ["Ann", "Bo"]


async def test_a_fresh_token_survives_the_loss_of_its_reply(front, ann):
    front.losing = [502]
    assert await ann.fresh_token() == ann.seat
    assert await ann.chat("Hello") == 5


async def test_a_proxys_errors_at_the_upgrade_are_waited_out(front, behind):
    seat = await behind.create("Ann")
    front.refusing = [502, 503, 504]
    ann = await behind.connect(seat)
    # Some proxies know no route to a server that is being replaced.
    front.refusing = [404, 502]
    await front.close_sockets(1012)
    assert await ann.chat("Hello") == 4
    assert front.refusing == []


async def test_patience_runs_out(front, opened):
    client = await opened(Client(front.url, patience=0.2))
    seat = await client.create("Ann")
    front.refusing = [502] * 100
    for attempt in (client.join(seat.game, "Bo"), client.connect(seat)):
        with pytest.raises(Unreachable, match="HTTP 502"):
            await attempt


async def test_a_proxy_that_drops_the_upgrade_is_named(front, behind):
    seat = await behind.create("Ann")
    front.refusing = [426, 403]
    with refused(Code.UPGRADE_REQUIRED) as caught:
        await behind.connect(seat)
    assert "Upgrade" in caught.value.message
    with pytest.raises(BadUrl, match="403"):
        await behind.connect(seat)


async def test_a_final_close_stops_everything(front, behind):
    for close, code in [(4400, "malformed"), (4404, "game_not_found"), (4499, "malformed")]:
        (ann,) = await lobby(behind, 1)
        front.answers = [close]
        for attempt in (ann.chat("One"), ann.chat("Two"), anext(ann.events()), anext(ann.turns())):
            with refused(code):
                await attempt
    assert len(front.hellos) == 3


async def test_any_other_close_is_resumed_from_the_last_entry(front, ann):
    await ann.chat("Hello")
    for close in (1000, 1011, 1013, 4399, 4500):
        (last,) = await take(ann, 1)
        front.answers = [close]
        assert await ann.chat("Again") == last.seq + 1
        assert (front.hellos[-1]["after"], front.hellos[-1]["after_at"]) == (last.seq, last.at)


async def test_a_newer_servers_frames_fields_and_events_are_passed_over(front, ann):
    def newer(frame):
        for entry in frame.get("events", ()):
            if entry["event"].get("text") == "Wave":
                entry["event"] = {"type": "player_waved", "hand": "left"}
        return [{"type": "weather", "rain": True}, frame | {"mood": "good"}]

    front.rewrite = newer
    seqs = [await ann.chat("Wave"), await ann.chat("Hello")]
    entries = await take(ann, 2)
    assert [entry.seq for entry in entries] == seqs
    assert entries[0].event == UnknownEvent(fields={"type": "player_waved", "hand": "left"})
    assert len(front.hellos) == 1


@pytest.mark.parametrize("damage", [{"seq": 99}, {"event": {"type": "chat_posted"}}])
async def test_an_update_that_does_not_fit_leads_to_a_reset(front, ann, damage):
    def damaged(frame):
        for entry in frame.get("events", ()):
            entry.update(damage)
        return [frame]

    front.rewrite = damaged
    assert await ann.chat("Hello") == 4 == ann.view.seq
    assert await take(ann, 1) == [Reset(ann.view)]


async def test_tokens_stay_out_of_reprs_logs_errors_and_urls(front, opened, caplog):
    caplog.set_level(logging.DEBUG, "dixit_client")
    seat = await (await opened(Client(front.url))).create("Ann")
    personal_link = f"{front.url}g/{seat.game}#token={seat.token}"
    client = await opened(Client(personal_link))
    ann = await client.connect(seat)
    front.answers, front.losing = [1012], [502]
    await ann.chat("Hello")
    await ann.fresh_token()
    shown = [client, ann, seat, ann.seat, ann.link, ann.view]
    for attempt in (
        client.connect(seat),
        client.connect(Seat(game=seat.game, player="p1", token=seat.token + "x")),
        client.join(personal_link.replace("/g/", "/x/"), "Bo"),
        client.join(personal_link.removeprefix("http://"), "Bo"),
    ):
        with pytest.raises(DixitError) as caught:
            await attempt
        shown.append(caught.value)

    assert "No link" in caplog.text and "request failed" in caplog.text
    text = repr(shown) + caplog.text + repr([request.url for request in front.requests])
    assert seat.token not in text and ann.seat.token not in text
