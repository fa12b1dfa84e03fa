"""Postgres: the event log, its migrations, and the private cluster."""
