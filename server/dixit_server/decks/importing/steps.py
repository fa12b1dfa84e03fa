"""An import from start to end. The database is written last, and in one transaction."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from msgspec import Struct

from dixit_server.decks.catalog import Catalog, checked_deck_name
from dixit_server.decks.deck import Deck, DeckCard, make_deck
from dixit_server.decks.importing import limits
from dixit_server.decks.importing.files import File, file_at, files_in
from dixit_server.decks.importing.limits import CannotImport, Unreadable
from dixit_server.decks.importing.names import Names
from dixit_server.decks.importing.pictures import HEAD_BYTES, card_files, check_signature
from dixit_server.decks.importing.spool import Spool
from dixit_server.decks.importing.words import Words, read_words

# Pillow lets go of the GIL. Each thread holds a decoded picture, so more would cost memory.
_THREADS = min(4, os.cpu_count() or 1)


class Reporter(Struct, frozen=True):
    """Told of each file's problem, by the file's name, and of pictures done out of the total."""

    problem: Callable[[str, str], None]
    progress: Callable[[int, int], None]


class Imported(Struct, frozen=True):
    """The deck, with counts of files left out, of files merged and of cards with no description."""

    deck: Deck
    skipped: int
    duplicates: int
    undescribed: int


async def import_deck(
    catalog: Catalog, source: Path, name: str, reporter: Reporter, *, sheet: Path | None = None
) -> Imported:
    """Store and offer a deck. `sheet` replaces any CSV in the source.

    Raises CannotImport, or Refusal for a name that cannot be used.
    """
    name = checked_deck_name(name)
    run = _Import(reporter)
    with files_in(source) as files, TemporaryFile() as scratch:
        pictures, sheets = run.sort(files)
        names = Names(file.name for file in pictures)
        if sheet is None:
            run.read_found(sheets, names)
        else:
            run.read_given(sheet, names)
        spool = Spool(scratch)
        imported = run.assemble(name, await run.convert(pictures, spool))
        await catalog.add(imported.deck, spool.get)
    return imported


class _Import:
    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._skipped = 0
        self._sheets: list[dict[str, Words]] = []

    def sort(self, files: list[File]) -> tuple[list[File], list[File]]:
        """The pictures and the sheets, told apart by their first bytes."""
        pictures, sheets, others = [], [], []
        for file in files:
            try:
                check_signature(file.read(HEAD_BYTES))
                pictures.append(file)
            except Unreadable as reason:
                if file.name.lower().endswith((".csv", ".tsv")):
                    sheets.append(file)
                else:
                    others.append((file, str(reason)))
            if len(pictures) > limits.PICTURES:
                raise CannotImport(f"There are over {limits.PICTURES:,} pictures. Choose fewer.")
        for other in others:
            self._skip(*other)
        if not pictures:
            raise CannotImport("There are no pictures.")
        return pictures, sheets

    def read_found(self, sheets: list[File], names: Names) -> None:
        for file in sheets:
            try:
                self._read(file, names)
            except Unreadable as reason:
                self._skip(file, str(reason))

    def read_given(self, sheet: Path, names: Names) -> None:
        try:
            self._read(file_at(sheet, sheet.name), names)
        except Unreadable as reason:
            raise CannotImport(f"Cannot use {sheet}: {reason}.") from reason

    async def convert(self, pictures: list[File], spool: Spool) -> list[tuple[str, str, str]]:
        """Each readable picture's name, and the hashes of its image and thumbnail."""

        def convert_one(file: File) -> tuple[str, str, str] | str:
            try:
                with file.open() as content:
                    image, thumbnail = card_files(content)
            except Unreadable as reason:
                # The exception itself would keep the picture alive, through its traceback.
                return str(reason)
            return file.name, spool.put(image), spool.put(thumbnail)

        converted = []
        pool = ThreadPoolExecutor(_THREADS)
        try:
            self._reporter.progress(0, len(pictures))
            jobs = [(file, pool.submit(convert_one, file)) for file in pictures]
            for done, (file, job) in enumerate(jobs, 1):
                outcome = await asyncio.wrap_future(job)
                if isinstance(outcome, str):
                    self._skip(file, outcome)
                else:
                    converted.append(outcome)
                self._reporter.progress(done, len(pictures))
        except OSError as error:
            raise CannotImport(f"Cannot write a temporary file: {error}.") from error
        finally:
            pool.shutdown(cancel_futures=True)
        return converted

    def assemble(self, name: str, converted: list[tuple[str, str, str]]) -> Imported:
        if not converted:
            raise CannotImport("None of the pictures could be read.")
        found: dict[str, tuple[str, str, Words]] = {}
        for file, image, thumbnail in converted:
            if image in found:
                self._reporter.problem(file, f"the same picture as {found[image][0]}")
            words = found.setdefault(image, (file, thumbnail, Words()))[2]
            for sheet in self._sheets:
                for problem in words.add(sheet.get(file, Words())):
                    self._reporter.problem(file, problem)
        cards = tuple(
            _card(number, image, thumbnail, words)
            for number, (image, (_, thumbnail, words)) in enumerate(found.items(), 1)
        )
        undescribed = sum(not words.description for *_, words in found.values())
        return Imported(
            make_deck(name, cards), self._skipped, len(converted) - len(cards), undescribed
        )

    def _read(self, file: File, names: Names) -> None:
        self._sheets.append(read_words(file, names, partial(self._reporter.problem, file.name)))

    def _skip(self, file: File, reason: str) -> None:
        self._skipped += 1
        self._reporter.problem(file.name, f"skipped: {reason}")


def _card(number: int, image: str, thumbnail: str, words: Words) -> DeckCard:
    """File names are private, so neither the id nor a missing description comes from them."""
    return DeckCard(
        id=image[:12],
        description=words.description or f"Picture {number}",
        things=words.of_kind("things"),
        moods=words.of_kind("moods"),
        themes=words.of_kind("themes"),
        sayings=words.of_kind("sayings"),
        image=image,
        thumbnail=thumbnail,
    )
