"""Checking a property on drawn games. `RULES_EFFORT=20` draws twenty times as many."""

import os

import hypothesis
import pytest
from hypothesis import given, settings

from dixit_server.rules.decide import decide
from dixit_server.rules.evolve import evolve
from dixit_server.rules.refusal import Refusal
from tests.rules.random_games import scripts
from tests.rules.stories import EVERY_RULESET

EFFORT = int(os.environ.get("RULES_EFFORT", "1"))


def for_games(number, *rulesets):
    """Check so many games of each of those rulesets, or of all."""

    def parametrized(check):
        @pytest.mark.parametrize("ruleset", rulesets or EVERY_RULESET)
        @settings(max_examples=number * EFFORT, deadline=None, database=None)
        @hypothesis.seed(check.__name__)
        @given(script=scripts())
        def test(ruleset, script):
            check(script._replace(settings=script.settings | {"ruleset": ruleset}))

        return test

    return parametrized


def states(table):
    game = None
    for entry in table.entries:
        game = evolve(game, entry.event)
        yield entry, game


def viewers(table):
    return [None, *(f"p{n}" for n in range(1, table.game.joins + 1))]


def outcome(game, action):
    try:
        return decide(game, action, 2**50)
    except Refusal as refusal:
        return refusal.code, refusal.message


def accepted(game, action):
    return isinstance(outcome(game, action), list)
