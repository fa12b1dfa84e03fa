"""Render cards/ into the built-in deck and the docs' contact sheet. Run it as `make cards`."""

import argparse
import asyncio
import io
import math
import os
import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
from PIL import Image
from rich.progress import track

from dixit_server.decks.built_in import FOLDER, MANIFEST, NAME, picture_paths
from dixit_server.decks.deck import DeckCard, make_deck, picture_hash
from dixit_server.decks.webp import IMAGE_SIZE, encode_card

ROOT = Path(__file__).resolve().parents[2]
SOURCES = Path(__file__).with_name("cards")
CONTACT_SHEET = ROOT / "docs" / "deck.webp"
# Another version may draw other pixels, and so give the deck a new id.
RESVG = "resvg 0.47.*"


async def install_resvg() -> Path:
    import rattler

    prefix = ROOT / ".venv" / "resvg"
    program = prefix / "bin" / "resvg"
    if not program.exists():
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], [RESVG], virtual_packages=machine)
        await rattler.install(records, prefix)
    return program


def render_card(resvg: Path, source: Path) -> DeckCard:
    width, height = map(str, IMAGE_SIZE)
    command = [str(resvg), "--skip-system-fonts", "-w", width, "-h", height, str(source), "-c"]
    png = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    files = encode_card(Image.open(io.BytesIO(png)).convert("RGB"), effort=6)
    for path, webp in zip(picture_paths(source.stem), files, strict=True):
        path.write_bytes(webp)
    words = tomllib.loads(source.with_suffix(".toml").read_text(encoding="utf-8"))
    image, thumbnail = map(picture_hash, files)
    fields = {**words, "id": source.stem, "image": image, "thumbnail": thumbnail}
    return msgspec.convert(fields, DeckCard)


def draw_contact_sheet(cards: tuple[DeckCard, ...]) -> None:
    columns, width, height, gap = 12, 150, 225, 8
    rows = math.ceil(len(cards) / columns)
    size = (columns * (width + gap) + gap, rows * (height + gap) + gap)
    sheet = Image.new("RGB", size, "#1c1830")
    for index, card in enumerate(cards):
        row, column = divmod(index, columns)
        with Image.open(picture_paths(card.id)[0]) as image:
            small = image.resize((width, height), Image.Resampling.LANCZOS)
        sheet.paste(small, (gap + column * (width + gap), gap + row * (height + gap)))
    sheet.save(CONTACT_SHEET, quality=80, method=6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resvg", type=Path, help="the renderer; by default, conda-forge's")
    resvg = parser.parse_args().resvg or asyncio.run(install_resvg())
    sources = sorted(SOURCES.glob("*.svg"), key=lambda source: source.stem)
    FOLDER.mkdir(exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rendered = pool.map(lambda source: render_card(resvg, source), sources)
        cards = tuple(track(rendered, "Rendering", total=len(sources)))
    for stale in set(FOLDER.glob("*.webp")).difference(*(picture_paths(c.id) for c in cards)):
        stale.unlink()
    deck = make_deck(NAME, cards)
    MANIFEST.write_bytes(msgspec.json.format(msgspec.json.encode(deck), indent=1) + b"\n")
    draw_contact_sheet(cards)
    print(f"{deck.id}: {len(cards)} cards")


if __name__ == "__main__":
    main()
