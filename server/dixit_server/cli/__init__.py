"""The `dixit` command."""
