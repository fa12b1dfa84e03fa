"""Saving a seat, and coming back to it."""

import errno
import os

import pytest

from dixit_client import BadFile, Client, load_seat, save_seat
from dixit_protocol.v1 import Seat
from tests.client.party import lobby, move, play_to

SEAT = Seat(game="abcdefghjkmn", player="p1", token="secret")


async def test_a_program_restarts_from_its_saved_seat(server, tmp_path):
    async with Client(server.url) as client:
        games = ann, bo, _ = await lobby(client, 3)
        save_seat(bo.seat, tmp_path / "seat.json")
        await ann.start_game()
        await play_to(games, "vote")
    async with Client(server.url) as client:
        again = await client.connect(load_seat(tmp_path / "seat.json"))
        assert again.view == bo.view
        assert await move(again) == bo.view.seq + 1


def test_the_file_is_private_even_if_an_open_one_was_there(tmp_path):
    (path := tmp_path / "seat.json").write_text("old")
    path.chmod(0o666)
    save_seat(SEAT, str(path))
    assert path.stat().st_mode & 0o777 == 0o600
    assert load_seat(path) == SEAT


def test_a_failed_save_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(_handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_seat(SEAT, path := tmp_path / "seat.json")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BadFile, match="No space"):
        save_seat(Seat(game="other", player="p2", token="new"), path)
    assert load_seat(path) == SEAT
    assert list(tmp_path.iterdir()) == [path]


def test_a_missing_or_damaged_file_is_a_clear_error(tmp_path):
    with pytest.raises(BadFile, match="No such file"):
        load_seat(tmp_path / "seat.json")
    with pytest.raises(BadFile, match="No such file"):
        save_seat(SEAT, tmp_path / "nowhere" / "seat.json")
    (tmp_path / "seat.json").write_text('{"token": "secret"')
    with pytest.raises(BadFile, match="not a saved seat"):
        load_seat(tmp_path / "seat.json")
