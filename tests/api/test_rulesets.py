"""A seat is only ever in a game that its client can play."""

import pytest

from tests.wire import Refused, Viewer, refusal


async def create(server, ruleset, **body):
    body = {"name": "Ann", "settings": {"ruleset": ruleset}, **body}
    return Viewer(server, **await server.call("POST", "v1/games", body))


def join(host, name, **body):
    return host.server.call("POST", f"{host.path}/players", {"name": name, **body})


@pytest.mark.parametrize("ruleset", ["party", "team"])
async def test_a_join_has_to_name_the_newer_rulesets(server, ruleset):
    ann = await create(server, ruleset)
    for body in ({}, {"rulesets": None}, {"rulesets": []}, {"rulesets": ["classic", "bridge"]}):
        assert await refusal(join(ann, "Bo", **body)) == "ruleset_unsupported"
    assert (await join(ann, "Bo", rulesets=["bridge", "\0", ruleset]))["player"] == "p2"


async def test_a_creator_who_names_none_plays_the_first_two_and_the_one_created(server):
    ann = await create(server, "party")
    for ruleset in ("classic", "odyssey", "party"):
        await ann.do("change_settings", settings={"ruleset": ruleset})
    change = ann.do("change_settings", settings={"ruleset": "team"})
    assert await refusal(change) == "ruleset_unsupported"
    assert await refusal(create(server, "party", rulesets=["team"])) == "ruleset_unsupported"


async def test_a_change_of_ruleset_names_those_in_its_way_also_in_a_rematch(server):
    ann = await server.create()
    await join(ann, "Bo")
    await ann.do("add_bot")
    await ann.do("end_game")
    await ann.do("rematch")
    ann = Viewer(server, (await ann.view())["rematch"], token=ann.token)
    with pytest.raises(Refused, match=r"ruleset_unsupported: .* for: Bo\."):
        await ann.do("change_settings", settings={"ruleset": "team"})
    await ann.do("remove_player", player="p2")
    await ann.do("change_settings", settings={"ruleset": "team"})


async def test_laps_are_one_to_ten_and_fixed_at_the_start(server):
    for laps in (0, 11, 1.5, "2"):
        assert await refusal(server.create(ruleset="party", laps=laps)) == "malformed"
    ann, *_ = await server.started(6, ruleset="party")
    assert (await ann.view())["settings"]["laps"] == 1
    assert await refusal(ann.do("change_settings", settings={"laps": 2})) == "wrong_phase"
