"""`dixit deck`: import, list and retire decks."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from dixit_server.cli.database import Source, database_options
from dixit_server.cli.terminal import counted, plain
from dixit_server.decks.catalog import Catalog
from dixit_server.decks.importing.limits import CannotImport
from dixit_server.rules.variants.classic import Classic
from dixit_server.rules.variants.odyssey import Odyssey
from dixit_server.store.database import Database

if TYPE_CHECKING:
    from dixit_server.decks.importing.steps import Imported


@click.group()
def deck() -> None:
    """Import, list and retire decks."""


@deck.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--name", required=True, help="What hosts see. A name in use gets a new version.")
@click.option(
    "--csv",
    "sheet",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Descriptions and associations, in place of any CSV file in PATH.",
)
@database_options
def import_(path: Path, name: str, sheet: Path | None, source: Source) -> None:
    """Make a deck from PATH, a folder or a zip of pictures."""

    async def run(database: Database) -> None:
        _summarise(await _import_with_progress(await Catalog.open(database), path, name, sheet))

    try:
        source.run(run)
    except CannotImport as error:
        raise click.ClickException(plain(f"{error} Nothing was imported.")) from error


@deck.command("list")
@click.option("--all", "everything", is_flag=True, help="Also retired and replaced versions.")
@database_options
def list_(everything: bool, source: Source) -> None:
    """List the decks that hosts may pick."""

    async def run(database: Database) -> None:
        catalog = await Catalog.open(database)
        offers = await catalog.offers()
        rows = [(row, "built in" if row.id == catalog.built_in else "on offer") for row in offers]
        if everything:
            current = {row.slug for row in offers}
            rows += [
                (row, "replaced" if row.slug in current else "retired")
                for row in await catalog.versions()
                if row not in offers
            ]
        line = (
            f"{{:<{max(len(row.id) for row, _ in rows)}}}  {{:>5}}  {{:>5}}  {{:<5}}  {{:<8}}  {{}}"
        )
        click.echo(line.format("ID", "CARDS", "SEATS", "BOTS", "STATUS", "NAME"))
        for row, status in rows:
            bots = "see" if row.bots_see else "blind"
            click.echo(
                line.format(row.id, row.size, _seats(row.size), bots, status, plain(row.name))
            )

    source.run(run)


@deck.command()
@click.argument("name", metavar="DECK")
@database_options
def retire(name: str, source: Source) -> None:
    """Stop offering DECK, a name or an id. Games that use it keep their cards."""

    async def run(database: Database) -> None:
        retired = await (await Catalog.open(database)).retire(name)
        click.echo(f'Retired "{plain(retired.name)}". Games that use it keep their cards.')

    source.run(run)


async def _import_with_progress(
    catalog: Catalog, path: Path, name: str, sheet: Path | None
) -> "Imported":
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from dixit_server.decks.importing.steps import Reporter, import_deck

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Importing", total=None)
        reporter = Reporter(
            problem=lambda file, text: console.out(plain(f"{file}: {text}"), highlight=False),
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
        return await import_deck(catalog, path, name, reporter, sheet=sheet)


def _summarise(imported: "Imported") -> None:
    made, size = imported.deck, len(imported.deck.cards)
    click.echo(f'Imported "{plain(made.name)}" as {made.id}: {counted(size, "card")}.')
    if imported.skipped:
        click.echo(f"Skipped {counted(imported.skipped, 'file')}.")
    if imported.duplicates:
        click.echo(f"Merged {counted(imported.duplicates, 'duplicate')}.")
    if imported.undescribed:
        click.echo(
            f"Screen readers have no description for {counted(imported.undescribed, 'card')}."
        )
    if not made.bots_see:
        click.echo("Bots will play it blind: most cards have no associations.")
    seats, fewest = _seats(size), Classic.rules.min_players
    if seats == 0:
        needed = Classic().cards_needed(fewest)
        click.echo(f"It cannot seat a game yet: {fewest} players need {needed} cards.")
    elif seats > (most := Classic.rules.max_players):
        click.echo(f"It seats up to {seats} players ({most} under classic rules).")
    else:
        click.echo(f"It seats up to {seats} players.")


def _seats(cards: int) -> int:
    """The largest table that so many cards can start with full-sized hands."""
    sizes = range(Odyssey.rules.min_players, Odyssey.rules.max_players + 1)
    return max((n for n in sizes if Odyssey().cards_needed(n) <= cards), default=0)
