"""Reading what a newer, or a broken, server sends."""

import json

import pytest

from dixit_protocol import v1
from dixit_server.rules.wire import project_entry
from tests.rules.stories import started


def update(*events, **more):
    entries = [{"seq": seq, "at": 1, "event": event} for seq, event in enumerate(events, 8)]
    return json.dumps({"type": "update", "events": entries, **more})


def test_an_unknown_frame_is_skipped():
    assert v1.decode_frame('{"type":"fireworks","colour":"red"}') is None


def test_unknown_events_and_fields_leave_the_known_ones_readable():
    confetti = {"type": "confetti", "player": "p1"}
    frame = v1.decode_frame(update(confetti, {"type": "vote_cast", "player": "p2", "x": 1}, y=2))
    assert [entry.event for entry in frame.events] == [
        v1.UnknownEvent(fields=confetti),
        v1.VoteCast(player="p2"),
    ]


def test_unknown_codes_and_phases_are_plain_strings():
    assert v1.decode_frame('{"type":"error","code":"new","message":"No."}').code == "new"
    assert (
        v1.decode_frame(update({"type": "game_resumed", "phase": "bid"})).events[0].event.phase
        == "bid"
    )


@pytest.mark.parametrize(
    "data",
    [
        *(b"", b"[]", b"{}", b"\xff", b'{"type":7}', b'{"type":"ack"}', b"[" * 100_000),
        '{"type":"error","code":"\ud83d","message":""}',
        update({"type": "vote_cast"}),
        update({"type": ["x"]}),
    ],
    ids=lambda data: ascii(data[:30]),
)
def test_a_broken_frame_raises_the_one_error(data):
    with pytest.raises(v1.ProtocolError):
        v1.decode_frame(data)


def test_half_an_emoji_cannot_be_sent():
    with pytest.raises(v1.ProtocolError):
        v1.encode(v1.Chat(text="\ud83d"))


def test_an_unknown_event_advances_the_view_and_changes_nothing_else():
    view = started().view("bo")
    after = v1.reduce(view, [v1.Entry(view.seq + 1, 1, v1.UnknownEvent(fields={}))])
    assert v1.encode(after).replace(b'"seq":%d' % after.seq, b'"seq":%d' % view.seq) == v1.encode(
        view
    )


def test_the_reducer_refuses_a_gap_and_a_repeat():
    entries = [project_entry(entry, None) for entry in started().entries]
    for broken in (entries[1:], entries[:2] + entries[3:], entries[:2] + entries[1:]):
        with pytest.raises(ValueError, match="Expected event"):
            v1.reduce(None, broken)


def test_a_seat_does_not_print_its_token():
    assert "secret" not in repr(v1.Seat(game="g", player="p1", token="secret"))
