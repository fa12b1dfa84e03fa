"""The WebSocket: hello, delivery, resuming, and readers who fall behind."""

import asyncio
import socket

import pytest

from dixit_server.rules import bounds
from tests.live import eventually
from tests.wire import Viewer, legal_move, play_until


async def test_a_commands_events_come_in_one_update_before_its_ack(server):
    ann, *_ = await server.lobby(3)
    link = await ann.hello()
    assert (link.welcome["seq"], link.welcome["view"]) == (5, await ann.view())
    await link.send({"type": "command", "id": "c1", "command": {"type": "start_game"}})
    update, ack = await link.next(), await link.next()
    assert [e["event"]["type"] for e in update["events"]] == ["game_started", "round_started"]
    assert ack == {"type": "ack", "id": "c1", "seq": update["events"][-1]["seq"]}
    assert "view" not in update


async def test_every_viewer_is_sent_what_the_history_shows_them(server):
    seats = await server.lobby(4, target_score=6)
    viewers = [*seats, seats[0], seats[0].spectator()]
    links = [await viewer.hello(after=0, views=n % 2 == 0) for n, viewer in enumerate(viewers)]
    await seats[0].do("start_game")
    end = await play_until(seats)
    for viewer, link in zip(viewers, links, strict=True):
        await link.until(end["seq"])
        assert link.entries == await viewer.events()
        for frame in link.frames[1:]:
            if "view" in frame:
                assert frame["view"] == await viewer.view(at=frame["events"][-1]["seq"])


async def test_resuming_during_play_leaves_no_gap_and_no_repeat(server):
    seats = await server.started(4, target_score=12)
    play, entries = asyncio.create_task(play_until(seats)), await seats[1].events()
    while entries[-1]["event"]["type"] != "game_finished":
        link = await seats[1].hello(after=entries[-1]["seq"], after_at=entries[-1]["at"])
        assert link.welcome["resumed"] and "view" not in link.welcome
        entries += (await link.next("update"))["events"]
        await link.ws.close()
    await play
    assert entries == await seats[1].events()


@pytest.mark.parametrize("place", [{"after": 99}, {"after": 2, "after_at": 1}])
async def test_a_client_from_another_history_starts_over_from_the_view(server, place):
    ann = await server.create()
    welcome = (await ann.hello(**place)).welcome
    assert (welcome["resumed"], welcome["view"]) == (False, await ann.view())


async def test_an_id_accepted_over_http_is_known_to_the_socket(server):
    ann, *_ = await server.started()
    clue = legal_move(await ann.view())
    seq = await ann.send(clue, "c1")
    assert (await (await ann.hello()).ask(clue, "c1"))["seq"] == seq == (await ann.view())["seq"]


async def test_commands_sent_without_waiting_keep_their_order(server):
    ann = await server.create()
    link = await ann.hello()
    for n in range(20):
        await link.send(
            {"type": "command", "id": f"c{n}", "command": {"type": "chat", "text": str(n)}}
        )
    assert [(await link.next("ack"))["id"] for _ in range(20)] == [f"c{n}" for n in range(20)]
    assert [entry["event"]["text"] for entry in link.entries] == [str(n) for n in range(20)]


async def test_a_spectators_command_is_refused_and_the_socket_lives(server):
    link = await (await server.create()).spectator().hello()
    error = await link.ask({"type": "start_game"}, "c1")
    assert (error["id"], error["code"]) == ("c1", "token_required")
    await link.send({"type": "ping"})
    assert (await link.next())["type"] == "pong"


@pytest.mark.parametrize(
    ("hello", "code", "close"),
    [
        ({"type": "hello", "protocol": 2, "token": {"new": "shape"}}, "unsupported_protocol", 4400),
        ({"type": "hello"}, "malformed", 4400),
        ({"type": "hello", "protocol": 1, "after": -1}, "malformed", 4400),
        ({"type": "hello", "protocol": 1, "token": "wrong"}, "bad_token", 4401),
        ({"type": "ping"}, "hello_expected", 4400),
        ("hello", "malformed", 4400),
    ],
)
async def test_a_bad_hello_is_told_why_and_not_to_come_back(server, hello, code, close):
    link = await (await server.create()).connect()
    await link.send(hello)
    assert await link.close_code() == close
    (error,) = link.frames
    assert error["code"] == code
    assert error.get("supported") == ([1] if code == "unsupported_protocol" else None)


async def test_an_unknown_game_is_named_on_the_socket_where_a_browser_can_read_it(server):
    link = await Viewer(server, "zzzzzzzzzzzz").hello()
    assert (link.welcome["code"], await link.close_code()) == ("game_not_found", 4404)


async def test_a_socket_that_never_says_hello_is_closed(start_server):
    link = await (await (await start_server(hello=0.5)).create()).connect()
    assert (await link.close_code(), link.frames[0]["code"]) == (1013, "too_slow")


async def test_a_link_that_answers_no_heartbeat_is_dropped(start_server):
    server = await start_server(heartbeat=1)
    ann = await server.create()
    link = await ann.spectator().hello()  # and never read again, so never answering a ping
    await eventually(lambda: not server.node.registry.games[ann.game].subscribers)
    assert (await ann.view())["phase"] == "lobby" and link.welcome["type"] == "welcome"


async def test_stopping_tells_sockets_to_come_back_and_ends_long_polls(server):
    ann = await server.create()
    link, poll = await ann.hello(), asyncio.create_task(ann.events(after=3, wait=60))
    await eventually(lambda: len(server.node.registry.games[ann.game].subscribers) == 2)
    server.node.drain()
    assert (await link.close_code(), await poll) == (1012, [])


async def choked_spectator(server, host):
    """A spectator that has stopped reading, with the kernel's buffers made small."""
    link = await host.spectator().hello(views=True)
    (subscriber,) = server.node.registry.games[host.game].subscribers._spectators
    sending, receiving = subscriber._link._transport, link.ws._response.connection.transport
    sending.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    receiving.pause_reading()
    return link, sending, receiving


async def chat_until(host, condition):
    for _ in range(bounds.CHAT_PER_SEAT - 30):
        seq = await host.do("chat", text="\N{WHALE}" * 500)
        if condition():
            return seq
    raise AssertionError("The reader never fell behind.")


async def test_a_slow_reader_holds_no_queue_and_catches_up_whole(start_server):
    server = await start_server(allowances=None)
    ann = await server.create()
    link, sending, receiving = await choked_spectator(server, ann)
    await chat_until(ann, lambda: sending.get_write_buffer_size() > 64 * 1024)
    held = sending.get_write_buffer_size()
    for _ in range(20):
        seq = await ann.do("chat", text="\N{WHALE}" * 500)
    assert sending.get_write_buffer_size() < held + 8192
    receiving.resume_reading()
    await link.until(seq)
    assert link.entries == await ann.spectator().events(after=3)


async def test_a_stalled_reader_is_cut_off(start_server):
    server = await start_server(allowances=None, stall=0.1, heartbeat=600)
    ann = await server.create()
    link, sending, receiving = await choked_spectator(server, ann)
    await chat_until(ann, sending.is_closing)
    await eventually(lambda: not server.node.registry.games[ann.game].subscribers)
    receiving.resume_reading()
    assert await link.close_code() == 1006
