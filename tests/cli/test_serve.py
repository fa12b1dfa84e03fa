"""`dixit serve`, as the person who hosts it meets it."""

import asyncio
import json
import socket
from types import SimpleNamespace

import aiohttp
import pytest

from dixit_server.cli.addresses import lan_url
from dixit_server.cli.terminal import plain
from tests.processes import dixit, free_port
from tests.wire import Server, play_until


def one_line(result):
    assert result.returncode == 1 and result.stdout == ""
    (line,) = result.stderr.splitlines()
    return line


def test_a_taken_port_is_one_line(data_dir):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = one_line(dixit("serve", "--port", port, "--data-dir", data_dir))
    assert f"Port {port} is taken" in line and not list(data_dir.iterdir())


@pytest.mark.parametrize(
    "url",
    [
        "mysql://ann:hunter2@127.0.0.1/x",
        "postgresql://ann:hunter2@127.0.0.1:{}/x",
        "postgresql://ann:hunter2/x",
    ],
)
def test_a_bad_database_url_is_one_line_without_its_password(url):
    line = one_line(dixit("serve", "--port", 0, DATABASE_URL=url.format(free_port())))
    assert "database" in line and "hunter2" not in line


def test_a_directory_that_cannot_be_made_is_one_line(tmp_path):
    (tmp_path / "file").touch()
    assert "file" in one_line(dixit("serve", "--port", 0, "--data-dir", tmp_path / "file" / "data"))


def test_two_places_for_the_data_are_one_too_many(data_dir):
    result = dixit("serve", "--data-dir", data_dir, "--database-url", "postgresql://127.0.0.1/x")
    assert result.returncode == 2 and "not both" in result.stderr


async def test_it_says_where_it_is_drains_on_sigterm_and_stops_its_postgres(data_dir, serve):
    process = serve(DIXIT_DATA_DIR=str(data_dir), DIXIT_NO_RATE_LIMIT="1", DATABASE_URL="ignored")
    assert f"Data: {data_dir}" in process.output and list(data_dir.rglob("postmaster.pid"))
    async with aiohttp.ClientSession() as session:
        server = Server(session, process.url)
        assert (await server.get("v1/info"))["limits"]["sockets_per_address"] is None
        assert await server.get("healthz") == await server.get("readyz") == {"status": "ok"}
        link = await (await server.create()).hello()
        assert await asyncio.gather(link.close_code(), asyncio.to_thread(process.stop)) == [1012, 0]
    assert not list(data_dir.rglob("postmaster.pid"))


async def test_logs_are_json_and_hold_no_secret_even_of_a_failure(database, database_url, serve):
    process = serve("--database-url", database_url, "--log-level", "debug")
    async with aiohttp.ClientSession() as session:
        seats = await Server(session, process.url).started(3)
        await play_until(seats, "vote")
        hand = (await seats[1].view())["you"]["hand"]
        reader, writer = await asyncio.open_connection("127.0.0.1", process.port)
        writer.write(f"GET / HTTP/1.1\r\nAuthorization: Bearer {seats[0].token}\0\r\n\r\n".encode())
        assert b" 400 " in await reader.readline()
        writer.close()
        # Postgres quotes the failing row, which here holds the next round's hands.
        rule = "CHECK (event->>'type' <> 'round_started') NOT VALID"
        await database.fetch(f"ALTER TABLE events ADD {rule}")
        await seats[1].move()
        (failure,) = await asyncio.gather(seats[2].move(), return_exceptions=True)
        assert failure.code == "internal"
    process.stop()
    logs = [json.loads(line) for line in process.output.splitlines()[2:]]
    assert {"game_created", "request_failed"} <= {line["event"] for line in logs}
    secrets = [*(seat.token for seat in seats), *(f'"{card}\\"' for card in hand), "Failing row"]
    assert [secret for secret in secrets if secret in process.output] == []


def test_users_text_cannot_drive_the_terminal():
    assert plain("李 \x1b[2J\n\u202eZoë\x9b") == "李 \ufffd[2J \ufffdZoë\ufffd"


@pytest.mark.parametrize(
    ("bound", "invitation"),
    [
        ("127.0.0.1", None),
        ("192.0.2.5", "http://192.0.2.5:80/"),
        ("fd00::5", "http://[fd00::5]:80/"),
    ],
)
def test_only_an_address_that_others_can_reach_is_offered_for_invitations(bound, invitation):
    assert lan_url(SimpleNamespace(getsockname=lambda: (bound, 80))) == invitation
