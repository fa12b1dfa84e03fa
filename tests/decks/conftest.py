"""A catalog on a real database, and an import that keeps what it reports."""

import pytest

from dixit_server.decks.catalog import Catalog
from dixit_server.decks.importing.steps import Reporter, import_deck
from dixit_server.store.opening import open_database


@pytest.fixture
async def database(empty_database_url):
    """Without the built-in deck, so that tests see only the rows that they store."""
    async with open_database(empty_database_url, patience=30) as database:
        yield database


@pytest.fixture
def catalog(database):
    """Not opened: few tests need the built-in deck's pictures in the database."""
    return Catalog(database)


@pytest.fixture
def problems():
    return []


@pytest.fixture
def run_import(catalog, problems):
    async def run(source, name="Trip", sheet=None, progress=lambda done, total: None):
        reporter = Reporter(lambda file, text: problems.append(f"{file}: {text}"), progress)
        return await import_deck(catalog, source, name, reporter, sheet=sheet)

    return run
