"""Logs go to stderr: readable on a terminal, JSON otherwise, and never with a secret in them."""

import logging
import sys
from typing import Any

import structlog
from aiohttp.http import HttpProcessingError
from structlog.dev import ConsoleRenderer, plain_traceback
from structlog.processors import ExceptionRenderer, JSONRenderer
from structlog.tracebacks import ExceptionDictTransformer


def configure_logging(level: str, style: str = "auto") -> None:
    readable = sys.stderr.isatty() if style == "auto" else style == "text"
    # Local variables hold hands and tokens, so tracebacks leave them out.
    renderers: list[Any] = (
        [ConsoleRenderer(colors=sys.stderr.isatty(), exception_formatter=plain_traceback)]
        if readable
        else [ExceptionRenderer(ExceptionDictTransformer(show_locals=False)), JSONRenderer()]
    )
    stamps: list[Any] = [structlog.stdlib.add_log_level, structlog.processors.TimeStamper("iso")]
    structlog.configure(
        processors=[*stamps, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.make_filtering_bound_logger(level),
    )
    handler = logging.StreamHandler()
    handler.addFilter(_not_a_garbled_request)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=stamps,
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *renderers],
        )
    )
    logging.basicConfig(handlers=[handler], level=level.upper(), force=True)
    logging.getLogger(
        "aiohttp.websocket"
    ).disabled = True  # It only ever quotes a client's headers.


def _not_a_garbled_request(record: logging.LogRecord) -> bool:
    """aiohttp's report of invalid HTTP quotes the line at fault, which may be a token."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))
