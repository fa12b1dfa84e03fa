"""How much the browser client weighs, and how soon a phone with an empty cache shows a hand."""

import argparse
import asyncio
import statistics
import tempfile

import aiohttp

from tests.processes import ServerProcess
from tests.web.browsers import PHONE, chromium, link
from tests.wire import Server

# Round trip in milliseconds, and megabits a second down and up. Slow 4G is Lighthouse's profile.
NETWORKS = {"4G": (60, 9, 1.5), "slow 4G": (150, 1.6, 0.75)}
HAND_SHOWN = """() => new Promise(function look(done) {
    const cards = [...document.querySelectorAll(".face img")];
    const whole = card => card.complete && card.naturalWidth;
    if (cards.length === 6 && cards.every(whole)) done(performance.now());
    else setTimeout(look, 10, done);
})"""
KILOBYTES = """() => performance.getEntries()
    .filter(e => e.encodedBodySize && !e.name.endsWith(".webp"))
    .reduce((sum, e) => sum + e.encodedBodySize, 0) / 1000"""


async def load(browser, address, latency, down, up):
    context = await browser.new_context(**PHONE, device_scale_factor=3)
    page = await context.new_page()
    devtools = await context.new_cdp_session(page)
    await devtools.send("Network.enable")
    rates = {"downloadThroughput": down * 125_000, "uploadThroughput": up * 125_000}
    await devtools.send(
        "Network.emulateNetworkConditions", {"offline": False, "latency": latency, **rates}
    )
    await page.goto(address, wait_until="commit")
    shown = await page.evaluate(HAND_SHOWN)
    await page.get_by_role("button", name="Menu").click()
    await page.get_by_role("dialog").wait_for()
    kilobytes = await page.evaluate(KILOBYTES)
    await context.close()
    return shown / 1000, kilobytes


async def measure(url, runs):
    async with chromium() as browser, aiohttp.ClientSession() as session:
        address = link((await Server(session, url).started())[0])
        for name, network in NETWORKS.items():
            results = [await load(browser, address, *network) for _ in range(runs)]
            times, sizes = zip(*results, strict=True)
            print(
                f"{name}: six pictures after {statistics.median(times):.2f} s "
                f"({min(times):.2f} to {max(times):.2f}); {max(sizes):.1f} KB besides pictures"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as data:
        server = ServerProcess("--data-dir", data)
        try:
            asyncio.run(measure(server.start().url, runs))
        finally:
            server.close()


if __name__ == "__main__":
    main()
