"""A seat's command, from either transport: gather what deciding needs, then commit it once."""

from msgspec import UNSET
from msgspec.structs import replace

from dixit_protocol import v1
from dixit_protocol.v1 import Code, Command
from dixit_server.history.draft import Draft
from dixit_server.live.game import LiveGame
from dixit_server.live.registry import Registry
from dixit_server.rules.actions import Move
from dixit_server.rules.decide import decide
from dixit_server.rules.refusal import Refusal
from dixit_server.sounds.recording import is_sound_id
from dixit_server.store.sounds import is_uploaded


async def submit(
    registry: Registry, live: LiveGame, token: bytes, command_id: str, command: Command
) -> int:
    """Commit a command, unless its id already was, and return the `seq` of its last event."""
    if not command_id.isprintable():
        raise Refusal(Code.MALFORMED, "A command's id must be printable text.")
    player = live.log.position.keys.seat_of(token)
    move, deck, trouble = Move(player, command), live.log.game.settings.deck, None
    try:
        move = await _with_facts(registry, live, move)
    except Refusal as refusal:
        if refusal.code.retryable:
            raise
        trouble = refusal

    def job(draft: Draft) -> int | None:
        key = (draft.position.keys.seat_of(token), command_id)
        if seq := draft.ack_for(key):
            return seq
        if trouble is not None:
            decide(draft.game, move, draft.now)  # The rules' own objection comes first.
            raise trouble
        if key[0] != player or (move.deck and draft.game.settings.deck != deck):
            return None
        return draft.act(move, command=key)

    # None means that the facts went stale while they were being gathered.
    seq = await live.run(job) or await submit(registry, live, token, command_id, command)
    if isinstance(command, v1.Rematch) and (rematch := live.log.game.rematch):
        # The ack says that it can be opened.
        await registry.services.worker.create_if_promised(rematch)
    return seq


async def _with_facts(registry: Registry, live: LiveGame, move: Move[Command]) -> Move[Command]:
    catalog, game = registry.services.catalog, live.log.game
    match move.command:
        case v1.GiveClue(sound=str(sound)) | v1.GiveBlindClue(sound=str(sound)):
            database = registry.services.database
            if is_sound_id(sound) and await is_uploaded(
                database, game.id, sound, move.player, move.command.round
            ):
                return move
            raise Refusal(Code.UNKNOWN_SOUND, "Upload the recording first, in this round.")
        case v1.StartGame():
            deck = await catalog.exact(game.settings.deck)
            return replace(move, deck=tuple(card.id for card in deck.cards))
        case v1.ChangeSettings(settings=change) if change.deck not in (UNSET, game.settings.deck):
            change = replace(change, deck=(await catalog.choose(str(change.deck))).id)
            return replace(move, command=v1.ChangeSettings(settings=change))
        case v1.Leave():
            return replace(move, online=(await registry.peers.crowd(live)).online)
        case v1.Rematch():
            return replace(move, rematch=registry.issuer.game_id("rematch", game.id, move.player))
        case _:
            return move
