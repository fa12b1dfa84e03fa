"""A scored round, with nothing hidden."""

from msgspec import Struct

from dixit_protocol.v1.terms import CardId, PlayerId


class RevealedCard(Struct, frozen=True, kw_only=True, gc=False):
    """A card on the table: who played it, and who voted for it."""

    card: CardId
    player: PlayerId
    voters: tuple[PlayerId, ...]


class Points(Struct, frozen=True, kw_only=True, gc=False):
    """What one player earned in a round.

    `base` is for the clue or the guess, `bonus` for votes drawn by their own cards, and
    `single_vote` for finding the card with one vote where two were allowed. `total` is their sum,
    and `score` the player's score afterwards. In Team, both partners have the team's figures.
    """

    player: PlayerId
    base: int
    bonus: int
    single_vote: int
    total: int
    score: int


class RoundResult(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """How a round went. `card` is the storyteller's; `table` is in its numbered order.

    `outcome` says who found the card: `everyone`, `nobody`, `some`, or `no_votes`. In Party it is
    `tallied` or `no_votes`, one card may be `vetoed`, and `card` is empty if the storyteller left
    without handing one in.
    """

    round: int
    storyteller: PlayerId
    clue: str
    sound: str | None
    aloud: bool
    card: CardId
    outcome: str
    table: tuple[RevealedCard, ...]
    points: tuple[Points, ...]
    vetoed: CardId | None = None
