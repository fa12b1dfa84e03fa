"""What /metrics counts, and that clients cannot make it grow."""

import uuid

from prometheus_client.parser import text_string_to_metric_families

from dixit_protocol.v1 import Code
from tests.live import eventually
from tests.wire import refusal

CHAT = {"type": "chat", "text": "Hello"}


async def scrape(server):
    """Each series, as its name followed by its labels' values."""
    async with server.session.get(f"{server.url}metrics") as response:
        families = text_string_to_metric_families(await response.text())
    return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}


async def reads(server, name, value):
    async def check():
        return (await scrape(server))[name,] == value

    await eventually(check)


async def test_commands_refusals_and_commits_are_counted_on_both_transports(server):
    ann, bo = await server.lobby(2)
    link, before = await bo.hello(), await scrape(server)
    await ann.send(CHAT), await link.ask(CHAT)
    code = await refusal(bo.do("start_game"))
    assert (await link.ask({"type": "start_game"}))["code"] == code
    after = await scrape(server)
    grown = {series: value - before.get(series, 0) for series, value in after.items()}
    assert grown["dixit_commands_total", "chat"] == 2
    assert grown["dixit_commands_total", "start_game"] == 0
    assert grown["dixit_refusals_total", code] == 2
    assert grown["dixit_commit_seconds_count",] == grown["dixit_commit_batch_games_sum",] == 2
    assert grown["dixit_commit_seconds_sum",] > 0


async def test_sockets_and_games_rise_and_fall(start_server):
    server = await start_server(linger=0, request_presence=0)
    link = await (await server.create()).hello()
    now = await scrape(server)
    assert now["dixit_sockets",] == now["dixit_games",] == now["dixit_database_up",] == 1
    await link.ws.close()
    await reads(server, "dixit_sockets", 0)
    await reads(server, "dixit_games", 0)


async def test_loop_lag_is_sampled_unasked(server):
    async def sampled():
        return (await scrape(server))["dixit_loop_lag_seconds_count",] > 0

    await eventually(sampled)


async def test_junk_adds_no_series_but_those_of_error_codes(server):
    ann = await server.create()
    link, before = await ann.hello(), await scrape(server)
    for junk in [uuid.uuid4().hex for _ in range(30)]:
        await refusal(server.get(junk))
        await refusal(server.get(f"v1/games/{junk}"))
        await refusal(server.get(f"v1/decks/{junk}"))
        await refusal(server.get(ann.path, token=junk))
        await refusal(server.call("PUT", ann.path, {junk: junk}))
        await refusal(ann.do(junk))
        await link.ask({"type": junk}, junk)
        await link.ask({"type": "chat", "text": junk}, junk)
    after = await scrape(server)
    added = after.keys() - before.keys()
    assert {name for name, _ in added} <= {"dixit_refusals_total", "dixit_refusals_created"}
    assert {code for _, code in added} <= {code.value for code in Code}
    assert sum(after[series] for series in added if series[0].endswith("_total")) == 7 * 30
