"""A game's state: an immutable value, only ever made by replaying events."""

from collections.abc import Mapping

from msgspec import Struct

from dixit_protocol.v1 import Code, Phase, PlayerId, RoundResult, Ruleset, Settings, Standing
from dixit_server.rules.events import Cards
from dixit_server.rules.refusal import Refusal

# Reaching a member through its enum costs more than the comparison, and every move makes dozens.
_SEATED, _LEFT = Standing.SEATED, Standing.LEFT


class Player(Struct, frozen=True, kw_only=True):
    id: PlayerId
    name: str
    color: str
    bot: bool
    standing: str
    score: int = 0
    hand: Cards = ()
    ever_dealt: bool = False
    # The hand they discarded on leaving, for a stand-in; forgotten once it is reshuffled.
    left_with: Cards = ()
    messages: int = 0
    fresh_tokens: int = 0


class Round(Struct, frozen=True, kw_only=True):
    """Round 0 stands for the time before the first deal, and counts as scored."""

    number: int = 0
    phase: Phase = Phase.CLUE
    scored: bool = True
    players: tuple[PlayerId, ...] = ()
    cards_to_play: int = 0
    max_votes: int = 0
    storyteller: PlayerId | None = None
    clue: str | None = None
    sound: str | None = None
    aloud: bool = False
    played: Mapping[PlayerId, Cards] = {}
    table: Cards = ()
    votes: Mapping[PlayerId, Cards] = {}
    out_of_time: bool = False


class Game(Struct, frozen=True, kw_only=True):
    """Each card is in one place: the pile, a hand, an unscored round, or the discards."""

    id: str
    seed: str
    seed_hash: str
    settings: Settings
    rules: Ruleset
    seq: int = 1
    host: PlayerId | None = None
    players: Mapping[PlayerId, Player] = {}  # in seat order
    joins: int = 0
    messages: int = 0
    started: bool = False
    pile: Cards = ()
    discards: Cards = ()
    reshuffles: int = 0
    round: Round = Round()
    last_round: RoundResult | None = None
    paused: bool = False
    deadline: int | None = None
    turns_since_a_person_acted: int = 0
    idle: bool = False
    ending: str | None = None
    winners: tuple[PlayerId, ...] = ()
    rematch: str | None = None

    @property
    def phase(self) -> Phase:
        if self.ending is not None:
            return Phase.FINISHED
        if not self.started:
            return Phase.LOBBY
        return Phase.PAUSED if self.paused else self.round.phase

    @property
    def timer(self) -> int | None:
        """The seconds allowed for the present phase."""
        return getattr(self.settings.timers, self.phase, None)

    def present(self) -> list[Player]:
        """Everyone who holds a seat, whether in this round or waiting for the next."""
        return [p for p in self.players.values() if p.standing != _LEFT]

    def seated(self) -> list[Player]:
        return [p for p in self.players.values() if p.standing == _SEATED]

    def people(self) -> list[Player]:
        return [p for p in self.present() if not p.bot]

    def after(self, player: PlayerId | None) -> list[Player]:
        """All players in seat order, starting with the one after `player`."""
        order = list(self.players.values())
        cut = next((i + 1 for i, p in enumerate(order) if p.id == player), 0)
        return order[cut:] + order[:cut]

    def awaited(self) -> tuple[PlayerId, ...]:
        """Those whose clue, cards or vote would move the round on."""
        round_ = self.round
        if round_.scored or self.paused or self.ending is not None:
            return ()
        seated = self.seated()
        if round_.phase is not Phase.CLUE:
            done = round_.played if round_.phase is Phase.PLAY else round_.votes
            return tuple([p.id for p in seated if p.id not in done and p.id != round_.storyteller])
        if round_.storyteller is not None:
            return tuple([p.id for p in seated if p.id == round_.storyteller])
        # The first clue is for a person to give, if there is one.
        return tuple([p.id for p in [p for p in seated if not p.bot] or seated])

    def round_in(self, phase: Phase, *, number: int) -> Round:
        """The present round, provided that it is the one a move was meant for."""
        if self.started and number != self.round.number:
            raise Refusal(Code.WRONG_ROUND, f"This is round {self.round.number}.")
        if self.phase is not phase:
            raise Refusal(Code.WRONG_PHASE, f"That cannot be done now. {_NOW[self.phase]}")
        return self.round

    def player(self, player: PlayerId) -> Player:
        found = self.players.get(player)
        if found is None:
            raise Refusal(Code.UNKNOWN_PLAYER, "There is no such player in this game.")
        return found


_NOW = {
    Phase.LOBBY: "The game has not started.",
    Phase.CLUE: "The table is waiting for a clue.",
    Phase.PLAY: "The table is waiting for cards.",
    Phase.VOTE: "The table is waiting for votes.",
    Phase.PAUSED: "The game is paused.",
    Phase.FINISHED: "The game is over.",
}
