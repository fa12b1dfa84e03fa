"""The one error of making or restoring a backup."""


class BackupError(Exception):
    """Nothing was changed. The message is one line, written for the operator."""
