"""The three documents, and the routes that serve them."""

import json
from functools import cache

from aiohttp import web

from dixit_server.api.specs.asyncapi import asyncapi
from dixit_server.api.specs.openapi import openapi
from dixit_server.api.specs.schemas import json_schema

DOCUMENTS = {"openapi.json": openapi, "asyncapi.json": asyncapi, "schema.json": json_schema}


@cache
def rendered(name: str) -> bytes:
    return json.dumps(DOCUMENTS[name](), indent=2, ensure_ascii=False).encode() + b"\n"


def spec_routes() -> list[web.RouteDef]:
    async def show_spec(request: web.Request) -> web.Response:
        return web.Response(body=rendered(request.url.name), content_type="application/json")

    return [web.get(f"/v1/{name}", show_spec) for name in DOCUMENTS]
