"""Fixtures that put people with browsers in front of a real server."""

import os
import re

import pytest

from tests.web.browsers import CHROMIUM, DESKTOP, Person, chromium

_BROKEN = re.compile("Content.Security.Policy|TrustedHTML|TrustedScript|Error: <")


@pytest.fixture
async def visit():
    """Open an address on a new device, or in another tab `beside` someone.

    An uncaught exception or a breach of the security policy in any page fails the test.
    """
    if CHROMIUM is None:
        reason = "Chromium is not on PATH. On Debian: apt install chromium"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    faults = []
    async with chromium() as browser:

        async def open_page(address, beside=None, prepare=None, **device):
            options = DESKTOP | {"reduced_motion": "reduce", "locale": "en-GB"} | device
            context = beside.page.context if beside else await browser.new_context(**options)
            page = await context.new_page()
            page.on("pageerror", faults.append)
            page.on("console", lambda line: _BROKEN.search(line.text) and faults.append(line.text))
            if prepare:
                await prepare(page)
            await page.goto(address)
            return Person(page)

        yield open_page
    assert faults == []
