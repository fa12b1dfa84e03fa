"""An import stores a whole deck, or nothing."""

import asyncio

import pytest

from dixit_server.decks.deck import picture_hash
from dixit_server.decks.importing import limits
from dixit_server.decks.importing.limits import CannotImport
from tests.decks.samples import folder_of, plain_picture, zip_of

FILES = {
    "a.jpg": plain_picture(1),
    "b/copy.gif": plain_picture(1, "GIF"),
    "b/Zoë": plain_picture(2, "JPEG"),
    "cut.png": plain_picture(3)[:50],
    "drawing.png": b"<svg/>",
    "words.CSV": "file,description,associations\na,One,x\ncopy,,y\nzoë,,\nlost,Lost,z".encode(),
}


async def test_a_mixed_folder_imports_all_that_it_can(tmp_path, run_import, catalog, problems):
    imported = await run_import(folder_of(tmp_path, FILES))
    deck = await catalog.choose("trip")
    assert [(card.description, card.themes) for card in deck.cards] == [
        ("One", ("x", "y")),
        ("Picture 2", ()),
    ]
    assert deck.bots_see
    assert (imported.skipped, imported.duplicates, imported.undescribed) == (2, 1, 1)
    assert problems == [
        "drawing.png: skipped: SVG is not accepted; export it as PNG",
        'words.CSV: row 5: no picture is called "lost"',
        "cut.png: skipped: damaged or incomplete",
        "b/copy.gif: the same picture as a.jpg",
    ]
    for key in (key for card in deck.cards for key in (card.image, card.thumbnail)):
        assert picture_hash(await catalog.picture(key)) == key


async def test_a_zip_of_a_folder_is_the_same_version(tmp_path, run_import, catalog):
    await run_import(folder_of(tmp_path / "trip", FILES))
    await run_import(zip_of(tmp_path / "a.zip", {f"trip/{n}": data for n, data in FILES.items()}))
    assert len(await catalog.versions()) == 1


async def test_new_words_make_a_new_version_of_the_same_cards(tmp_path, run_import):
    source = folder_of(tmp_path / "trip", FILES)
    (tmp_path / "new.txt").write_text("file,description\na.jpg,Uno")
    before = (await run_import(source)).deck
    after = (await run_import(source, sheet=tmp_path / "new.txt")).deck
    assert after.id != before.id and not after.bots_see
    assert (after.cards[0].id, after.cards[0].description) == (before.cards[0].id, "Uno")


async def test_a_stray_csv_is_skipped_but_a_named_one_must_work(tmp_path, run_import, problems):
    source = folder_of(tmp_path, {"a.png": plain_picture(1), "costs.csv": b"hotel,90"})
    assert (await run_import(source)).skipped == 1
    assert problems[0].startswith("costs.csv: skipped: no column names the pictures")
    with pytest.raises(CannotImport, match="no column names the pictures"):
        await run_import(source, sheet=source / "costs.csv")


async def test_an_interrupted_import_leaves_the_last_version(
    tmp_path, run_import, catalog, database
):
    before = (await run_import(folder_of(tmp_path, {"a": plain_picture(0)}))).deck
    folder_of(tmp_path, {f"{n}": plain_picture(n) for n in range(1, 20)})
    task = asyncio.create_task(run_import(tmp_path, progress=lambda n, _: n == 2 and task.cancel()))
    with pytest.raises(asyncio.CancelledError):
        await task
    assert await catalog.choose("Trip") == before
    assert await database.value("SELECT count(*) FROM pictures") == 2


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"notes.txt": b"x"}, "no pictures"),
        ({"cut.png": FILES["cut.png"]}, "None of the pictures"),
        (FILES, "over 3 pictures"),
    ],
)
async def test_no_deck_comes_of(files, reason, tmp_path, run_import, catalog, monkeypatch):
    monkeypatch.setattr(limits, "PICTURES", 3)
    with pytest.raises(CannotImport, match=reason):
        await run_import(folder_of(tmp_path, files))
    assert await catalog.versions() == []
