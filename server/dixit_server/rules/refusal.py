"""The one way to say no."""

from dixit_protocol.v1 import Code

# A refusal that is not raised yet. A view asks after every command, so it has to be cheap.
Objection = tuple[Code, str]


class Refusal(Exception):
    """A request that changes nothing. The message is for its sender, and says what to do."""

    def __init__(self, code: Code, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.retry_after = retry_after
