"""What a seat may do now, worked out from what it can see."""

from dixit_protocol.v1.terms import CardId, Phase, PlayerId, Standing
from dixit_protocol.v1.view import View, You

Cards = tuple[CardId, ...]


def seat_view(view: View, player: PlayerId, hand: Cards, played: Cards, voted: Cards) -> You:
    """Join a seat's secrets with the moves that the public `view` leaves open to it."""
    move: tuple[str, ...] = ()
    choices: Cards = ()
    fewest = most = 0
    if player in view.waiting_for:
        if view.phase == Phase.CLUE:
            move, choices, fewest, most = ("give_clue",), hand, 1, 1
        elif view.phase == Phase.PLAY:
            move, choices = ("play_cards",), hand
            fewest = most = view.cards_to_play
        elif view.phase == Phase.VOTE:
            move, choices = ("vote",), tuple(card for card in view.table if card not in played)
            fewest, most = 1, view.max_votes
    return You(
        player=player,
        hand=hand,
        played=played,
        voted=voted,
        can=move + _other_commands(view, player),
        choices=choices,
        min_cards=fewest,
        max_cards=most,
    )


def _other_commands(view: View, player: PlayerId) -> tuple[str, ...]:
    present = {seat.id: seat for seat in view.players if seat.standing != Standing.LEFT}
    if player not in present or present[player].bot:
        return ()
    if view.phase == Phase.FINISHED:
        return ("rematch",) if view.rematch is None else ()
    lobby = view.phase == Phase.LOBBY
    open_now = {"chat": True, "leave": True, "change_color": lobby, "wake": view.idle}
    if player == view.host:
        open_now |= {
            "start_game": lobby and len(present) >= view.rules.min_players,
            "add_bot": len(present) < view.rules.max_players,
            "change_settings": True,
            "remove_player": len(present) > 1,
            "pass_host": sum(not seat.bot for seat in present.values()) > 1,
            "move_on": bool(view.waiting_for),
            "end_game": True,
        }
    return tuple(command for command, is_open in open_now.items() if is_open)
