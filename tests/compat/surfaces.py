"""Everything public, as the code stands, under the names of its fixture files."""

from dixit_server.api.app import open_app
from dixit_server.api.options import Options
from dixit_server.api.specs.documents import ENDPOINTS
from dixit_server.api.specs.openapi import openapi
from dixit_server.cli.main import main
from tests.compat import programs, wire


async def surfaces(database):
    async with open_app(database, Options()) as app:
        routes = wire.routes(app.router, openapi(ENDPOINTS))
    return {
        "wire.json": wire.wire(),
        "routes.json": routes,
        "command-line.json": programs.command_line(main),
        "python.json": programs.python_names(),
        "migrations.json": programs.migrations(),
    }
