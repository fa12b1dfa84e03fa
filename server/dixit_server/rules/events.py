"""Events as they are stored, secrets and all. This is a permanent format.

They record outcomes, so replaying never consults a rule. Every field is written out, so a default
may only ever stand for what older events meant. They are apart from the protocol's events so that
a secret reaches the wire only where `wire.project` copies it.
"""

from msgspec import Struct

from dixit_protocol.v1 import CardId, DealtIn, PlayerId, RoundResult, Ruleset, Settings

Cards = tuple[CardId, ...]


class _Event(Struct, frozen=True, tag_field="type", forbid_unknown_fields=True, gc=False):
    pass


class GameCreated(_Event, frozen=True, tag="game_created"):
    game: str
    settings: Settings
    rules: Ruleset
    seed: str
    seed_hash: str


class SettingsChanged(_Event, frozen=True, tag="settings_changed"):
    by: PlayerId
    settings: Settings
    rules: Ruleset


class PlayerJoined(_Event, frozen=True, tag="player_joined"):
    player: PlayerId
    name: str
    color: str
    bot: bool
    standing: str


class PlayerLeft(_Event, frozen=True, tag="player_left"):
    player: PlayerId
    by: PlayerId | None
    kept: bool


class BotStoodIn(_Event, frozen=True, tag="bot_stood_in"):
    player: PlayerId
    name: str
    color: str
    standing: str
    hand: Cards


class ColorChanged(_Event, frozen=True, tag="color_changed"):
    player: PlayerId
    color: str


class HostChanged(_Event, frozen=True, tag="host_changed"):
    host: PlayerId | None
    by: PlayerId | None


class TokenReissued(_Event, frozen=True, tag="token_reissued"):
    player: PlayerId
    by: PlayerId


class ChatPosted(_Event, frozen=True, tag="chat_posted"):
    player: PlayerId
    text: str


class GameStarted(_Event, frozen=True, tag="game_started"):
    pile: Cards


class DiscardsReshuffled(_Event, frozen=True, tag="discards_reshuffled"):
    pile: Cards


class RoundStarted(_Event, frozen=True, tag="round_started"):
    """`hands` are whole hands; what they gained came off the top of the pile, leaving `pile`."""

    round: int
    storyteller: PlayerId | None
    pile: int
    cards_to_play: int
    max_votes: int
    dealt_in: tuple[DealtIn, ...]
    hands: dict[PlayerId, Cards]


class StorytellerChanged(_Event, frozen=True, tag="storyteller_changed"):
    storyteller: PlayerId


class ClueGiven(_Event, frozen=True, tag="clue_given"):
    player: PlayerId
    card: CardId
    clue: str
    sound: str | None
    aloud: bool


class CardsPlayed(_Event, frozen=True, tag="cards_played"):
    player: PlayerId
    cards: Cards
    late: bool


class TableRevealed(_Event, frozen=True, tag="table_revealed"):
    table: Cards


class VoteCast(_Event, frozen=True, tag="vote_cast"):
    player: PlayerId
    cards: Cards


class RoundScored(_Event, frozen=True, tag="round_scored"):
    result: RoundResult


class DeadlineSet(_Event, frozen=True, tag="deadline_set"):
    deadline: int


class MovedOn(_Event, frozen=True, tag="moved_on"):
    by: PlayerId | None
    late: tuple[PlayerId, ...]


class GamePaused(_Event, frozen=True, tag="game_paused"):
    pass


class GameResumed(_Event, frozen=True, tag="game_resumed"):
    phase: str


class GameIdled(_Event, frozen=True, tag="game_idled"):
    pass


class GameWoke(_Event, frozen=True, tag="game_woke"):
    by: PlayerId | None


class GameFinished(_Event, frozen=True, tag="game_finished"):
    winners: tuple[PlayerId, ...]
    ending: str


class RematchOpened(_Event, frozen=True, tag="rematch_opened"):
    by: PlayerId
    game: str


Event = (
    GameCreated
    | SettingsChanged
    | PlayerJoined
    | PlayerLeft
    | BotStoodIn
    | ColorChanged
    | HostChanged
    | TokenReissued
    | ChatPosted
    | GameStarted
    | DiscardsReshuffled
    | RoundStarted
    | StorytellerChanged
    | ClueGiven
    | CardsPlayed
    | TableRevealed
    | VoteCast
    | RoundScored
    | DeadlineSet
    | MovedOn
    | GamePaused
    | GameResumed
    | GameIdled
    | GameWoke
    | GameFinished
    | RematchOpened
)


class Entry(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """An event with its place in the log."""

    seq: int
    at: int
    event: Event
