"""Time `dixit deck import` on twelve-megapixel photos, and measure its peak memory.

Run it as: .venv/bin/python tests/bench/deck_import.py [--format heic] [--counts 30 300]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from dixit_server.private_postgres import private_postgres

SIZE = (4032, 3024)
# Encoding HEIC takes seconds a photo. A copy costs the importer as much as a new photo does.
DISTINCT = {"jpeg": 300, "heic": 4}


def take_photos(folder, kind, count):
    """Cards enlarged and given a sensor's noise, so that they weigh what a phone's photos do."""
    import pillow_heif
    from PIL import Image, ImageChops

    from dixit_server.decks.built_in import built_in_deck, picture_paths

    pillow_heif.register_heif_opener()
    noise = Image.effect_noise(SIZE, 6).convert("RGB")
    cards = built_in_deck().cards
    exif = Image.Exif()
    for number in range(count):
        lap, card = divmod(number, len(cards))
        with Image.open(picture_paths(cards[card].id)[0]) as art:
            scene = art.crop((10 * lap, 0, *art.size)).rotate(90, expand=True).resize(SIZE)
        exif[274] = 6 if number % 2 else 1
        photo = ImageChops.add(scene, noise, offset=-128)
        quality = 92 if kind == "jpeg" else 50
        photo.save(folder / f"{number}.{kind}", quality=quality, exif=exif.tobytes())


def measure(folder, url):
    """Wall seconds, CPU seconds and peak megabytes of the command. Postgres is not counted."""
    dixit = Path(sys.executable).with_name("dixit")
    command = [dixit, "deck", "import", folder, "--name", folder.name, "--database-url", url]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status or "skipped" in output:
        sys.exit(output)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--format", choices=DISTINCT, default="jpeg")
    parser.add_argument("--counts", type=int, nargs="+", default=[30, 300])
    options = parser.parse_args()
    kind, distinct = options.format, min(max(options.counts), DISTINCT[options.format])
    with (
        tempfile.TemporaryDirectory() as scratch,
        tempfile.TemporaryDirectory() as data,
        private_postgres(Path(data)) as url,
    ):
        # A child's peak memory starts from its parent's, so this process has to stay small.
        with ProcessPoolExecutor(1) as camera:
            camera.submit(take_photos, Path(scratch), kind, distinct).result()
        photos = sorted(Path(scratch).iterdir())
        mean = sum(photo.stat().st_size for photo in photos) / len(photos) / 1e6
        print(f"{distinct} different {kind} photos of {mean:.1f} MB, {os.cpu_count()} cores")
        for count in sorted(set(options.counts), reverse=True):
            folder = Path(scratch, f"photos-{count}")
            folder.mkdir()
            for number in range(count):
                (folder / f"{number}.{kind}").hardlink_to(photos[number % distinct])
            wall, cpu, peak = measure(folder, url)
            print(f"{count:5} photos: {wall:5.1f} s, {cpu:5.1f} s of CPU, {peak:4.0f} MB")


if __name__ == "__main__":
    main()
