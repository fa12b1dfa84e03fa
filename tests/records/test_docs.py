"""docs/records.md lists exactly the stored events and their fields."""

import re
from pathlib import Path
from typing import get_args

from msgspec.structs import fields

from dixit_protocol.v1 import type_name
from dixit_server.rules.events import Event


def test_every_stored_event_and_field_is_documented():
    text = (Path(__file__).parents[2] / "docs" / "records.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \|([^|]*)\|", text, re.MULTILINE)
    assert {event: listed.strip() for event, listed in rows} == {
        type_name(event): ", ".join(map(written, fields(event))) for event in get_args(Event)
    }


def written(field):
    name = f"`{field.name}`{'?' * (type(None) in get_args(field.type))}"
    return name if field.required else f"({name})"
