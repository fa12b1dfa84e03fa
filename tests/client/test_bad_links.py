"""The client over connections that drop, stall and go silent."""

import asyncio
from collections import Counter
from urllib.parse import urlsplit

import pytest

from dixit_client import Client, Reset, Unreachable
from dixit_protocol.v1 import ChatPosted, Rate
from dixit_server.api.options import Allowances
from tests.client.front import Front
from tests.client.party import in_step, lobby, move, play_out, play_to, servers_view, take
from tests.live import eventually
from tests.postgres import query
from tests.tcp_proxy import BOTH, DOWN, UP, TcpProxy


async def test_a_lost_ack_and_a_restart_give_the_first_ack_and_no_second_event(
    server, start_server, proxy, opened
):
    ann, *others = await lobby(await opened(Client(proxy.url)))
    joined = ann.view.seq
    await ann.start_game()
    await play_to([ann, *others], "vote")
    bo, before = others[0], ann.view.seq
    await take(bo, before - joined)

    proxy.black_hole(DOWN)
    voting = asyncio.create_task(move(bo))
    path = f"v1/games/{ann.view.game}/events"
    await server.get(path, after=before, wait=30)
    await server.stop()
    again = await start_server()
    proxy.target = again.url
    assert not voting.done()
    proxy.drop()

    assert await voting == before + 1 == bo.view.seq
    stored = (await again.get(path, after=before))["events"]
    assert [entry["event"]["type"] for entry in stored] == ["vote_cast"]
    assert (await take(bo, 1))[0].seq == before + 1


async def test_a_silent_link_is_noticed_and_resumed(client, proxy, opened):
    (ann,) = await lobby(client, 1)
    far = await opened(Client(proxy.url, timeout=0.3))
    spectator = await far.watch(ann.link)
    proxy.black_hole()
    missed = [await ann.chat("Anyone?") for _ in range(3)]
    assert [entry.seq for entry in await take(spectator, 3)] == missed
    assert spectator.view.phase == "lobby"


async def test_a_quiet_link_is_kept_by_heartbeat(front, opened):
    (ann,) = await lobby(await opened(Client(front.url, timeout=0.3)), 1)
    # Three in a row, with no hello between them.
    await eventually(lambda: [frame["type"] for frame in front.heard[-3:]] == ["ping"] * 3)
    assert await ann.chat("Hello") == ann.view.seq


@pytest.mark.parametrize("ways", [BOTH, [UP]], ids=["both ways", "one way"])
async def test_a_swallowed_command_is_sent_again(client, proxy, opened, ways):
    (ann,) = await lobby(client, 1)
    far = await opened(Client(proxy.url, timeout=0.3))
    bo = await far.connect(await far.join(ann.link, "Bo"))
    proxy.black_hole(*ways)
    saying = asyncio.create_task(bo.chat("Hello"))
    while not saying.done():
        await ann.chat("This keeps Bo's link from falling silent")
        await asyncio.wait([saying], timeout=0.1)
    entries = await take(bo, bo.view.seq - 4)
    said = [e.seq for e in entries if e.event == ChatPosted(player=bo.seat.player, text="Hello")]
    assert said == [await saying]


async def test_a_stalled_link_that_recovers_loses_and_repeats_nothing(proxy, server, opened):
    (ann,) = await lobby(await opened(Client(proxy.url)), 1)
    proxy.stall()
    saying = asyncio.gather(ann.chat("One"), ann.chat("Two"))
    heard = sum(len(link.sent[UP]) for link in proxy.links)
    await eventually(lambda: sum(len(link.sent[UP]) for link in proxy.links) > heard)
    links = proxy.accepted
    proxy.release()
    assert [entry.seq for entry in await take(ann, 2)] == await saying
    assert proxy.accepted == links


async def test_a_hung_handshake_is_tried_again(proxy, opened):
    (ann,) = await lobby(await opened(Client(proxy.url, timeout=0.3)), 1)
    hung = proxy.accepted + 2
    proxy.on_link = lambda link: proxy.accepted <= hung and link.black_hole()
    proxy.drop()
    await ann.chat("Hello")
    assert proxy.accepted > hung


async def test_a_server_that_never_answers_is_unreachable(proxy):
    proxy.on_link = lambda link: link.black_hole()
    with pytest.raises(Unreachable, match="did not answer in time"):
        async with Client(proxy.url, timeout=0.1, patience=0.2):
            pass


async def test_a_join_whose_reply_is_lost_takes_one_seat(client, proxy, opened):
    (ann,) = await lobby(client, 1)
    far = await opened(Client(proxy.url))
    proxy.black_hole(DOWN)
    joining = asyncio.create_task(far.join(ann.link, "Bo"))
    await ann.until(lambda view: len(view.players) == 2)
    proxy.drop()
    bo = await far.connect(await joining)
    assert [player.name for player in bo.view.players] == ["Ann", "Bo"]


async def test_a_game_whose_links_keep_dropping_has_no_gap_or_repeat(proxy, server, opened):
    client = await opened(Client(proxy.url))
    # A round pays at most 5, so there are three, and in each all four players must reconnect.
    games = await lobby(client, target_score=11)
    spectator = await client.watch(games[0].link, from_start=True)
    await games[0].start_game()
    playing = asyncio.create_task(play_out(games))
    links = proxy.accepted
    # A player sets the pace: the game could end while the spectator waits to reconnect.
    async for entry in games[0].events():
        if entry.seq % 4 == 0:
            proxy.drop()
    await playing
    seqs = [entry.seq async for entry in spectator.events()]
    assert proxy.accepted > links + 10
    assert seqs == list(range(1, games[0].view.seq + 1))
    for game in games:
        assert game.view == await servers_view(server, game.view.game, game.seat.token)


async def test_a_seat_over_its_rate_waits_as_told_and_keeps_its_order(start_server, opened):
    server = await start_server(
        allowances=Allowances(commands_per_seat=Rate(burst=1, per_second=4))
    )
    front = await opened(Front(server))
    games = ann, bo = await lobby(await opened(Client(front.url)), 2)
    flood = asyncio.gather(*[ann.chat(str(number)) for number in range(6)])
    await eventually(lambda: any(frame.get("code") == "rate_limited" for frame in front.told))
    await bo.chat("Unhindered")
    await flood
    await in_step(games)

    said = [entry.event.text for entry in await take(bo, 7)]
    assert [text for text in said if text.isdigit()] == list("012345")
    # A client that came back too soon would be refused a second time.
    attempts = Counter(frame["command"]["text"] for frame in front.commands)
    assert (attempts["Unhindered"], max(attempts.values())) == (1, 2)


@pytest.mark.parametrize("since", [0, 3], ids=["a shorter log", "a log rewritten as long"])
async def test_a_restored_database_resets_the_view_in_plain_sight(
    start_server, opened, postgres_url, database_url, since
):
    first = await start_server()
    proxy = await opened(TcpProxy(first.url))
    (ann,) = await lobby(await opened(Client(proxy.url)), 1)
    await first.stop()
    name = urlsplit(database_url).path[1:]
    query(postgres_url, f"CREATE DATABASE {name}_backup TEMPLATE {name}")
    proxy.target = (await start_server()).url
    await ann.add_bot()
    await ann.chat("This will be lost")

    restored = await start_server(url=database_url.replace(name, f"{name}_backup"))
    direct = await (await opened(Client(restored.url))).connect(ann.seat)
    for _ in range(since):
        await direct.chat("Another history")
    proxy.target = restored.url
    proxy.drop()

    *_, reset = await take(ann, 3)
    assert reset == Reset(direct.view) and ann.view == direct.view
    assert await ann.chat("Onward") == reset.view.seq + 1 == (await take(ann, 1))[0].seq
