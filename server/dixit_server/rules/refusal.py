"""The one way to say no."""

from dixit_protocol.v1 import Code


class Refusal(Exception):
    """A request that changes nothing. The message is for its sender, and says what to do."""

    def __init__(self, code: Code, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.retry_after = retry_after
