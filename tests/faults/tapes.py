"""Reads the WebSocket frames out of what a proxy carried, with none of the client's forgiveness."""

import re

import msgspec

from tests.tcp_proxy import DOWN, UP


def conversation(tape):
    """A socket's game, its hello and all that the server sent; None if it got no further."""
    request = re.match(rb"GET /v1/games/(\w+)/ws ", tape[UP])
    upgraded = request and tape[DOWN].startswith(b"HTTP/1.1 101")
    hello = upgraded and next(_messages(tape[UP]), None)
    return (request[1].decode(), hello, list(_messages(tape[DOWN]))) if hello else None


def _messages(stream):
    """Text messages after the HTTP head. The last may have been cut short, and is then left out."""
    data, at = stream.partition(b"\r\n\r\n")[2], 0
    while at + 2 <= len(data):
        kind, masked, size = data[at], data[at + 1] >> 7, data[at + 1] & 127
        extra = {126: 2, 127: 8}.get(size, 0)
        if extra:
            size = int.from_bytes(data[at + 2 : at + 2 + extra])
        start = at + 2 + extra + 4 * masked
        payload, at = data[start : start + size], start + size
        if kind == 0x81 and at <= len(data):
            if masked:
                payload = bytes(b ^ data[start - 4 + n % 4] for n, b in enumerate(payload))
            yield msgspec.json.decode(payload)
