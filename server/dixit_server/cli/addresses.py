"""The address that a server listens on, and those that people should open."""

import errno
import socket
from ipaddress import ip_address

import click

from dixit_server.cli.terminal import plain


def bind(host: str, port: int) -> socket.socket:
    """Take the port first: finding it taken should not have to wait for Postgres to start."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server(
            (host, port), family=family, backlog=4096, dualstack_ipv6=host == "::"
        )
    except (OSError, ValueError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise click.ClickException(
                f"Port {port} is taken. Choose another with --port."
            ) from error
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise click.ClickException(
            plain(f"Cannot listen on {host}, port {port}: {reason}")
        ) from error


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return _url("127.0.0.1" if ip_address(host).is_unspecified else host, port)


def lan_url(listener: socket.socket) -> str | None:
    """Where other devices can reach a server that does not listen on loopback alone."""
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        # Connecting a datagram socket sends nothing. It only asks which interface leads out.
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            try:
                probe.connect(("192.0.2.1", 9))
            except OSError:
                return None
            host = probe.getsockname()[0]
    return None if ip_address(host).is_loopback else _url(host, port)


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
