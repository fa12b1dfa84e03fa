"""Fixtures shared by the whole suite."""

pytest_plugins = ["tests.postgres", "tests.live", "tests.processes"]
