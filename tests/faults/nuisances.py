"""Badly behaved clients of a server on loopback. Each is a plain socket, which reads nothing."""

import asyncio
import json
import socket

_SMALL_WINDOW = 2048


def text_frame(message):
    """A short client frame. A mask of zeros leaves the payload as it is."""
    payload = json.dumps(message).encode()
    size = (
        bytes([0x80 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2)
    )
    return b"\x81" + size + bytes(4) + payload


async def unfinished_request(port, text=b"GET /v1/info HTTP/1.1\r\nHost: x\r\n"):
    connection, loop = socket.socket(), asyncio.get_running_loop()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _SMALL_WINDOW)
    connection.setblocking(False)
    try:
        await loop.sock_connect(connection, ("127.0.0.1", port))
        await loop.sock_sendall(connection, text)
    except BaseException:
        connection.close()
        raise
    return connection


def mute_socket(port, game, then=b""):
    """A WebSocket that sends only `then`."""
    upgrade = (
        f"GET /v1/games/{game}/ws HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\n"
        "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )
    return unfinished_request(port, upgrade.encode() + then)


def deaf_spectator(port, game):
    """Asks for the whole history."""
    return mute_socket(port, game, text_frame({"type": "hello", "protocol": 1, "after": 0}))


def deaf_downloader(port, path, times):
    return unfinished_request(port, f"GET /{path} HTTP/1.1\r\nHost: x\r\n\r\n".encode() * times)
