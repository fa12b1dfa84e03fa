"""A game's events in words, for `dixit watch`. The lines hold users' text as it was typed."""

from collections.abc import Iterable, Iterator, Mapping
from typing import assert_never

from dixit_protocol import v1
from dixit_protocol.v1 import CardId, Ending, Outcome, PlayerId, RoundResult, Standing, View

_OUTCOMES: Mapping[str, str] = {
    Outcome.EVERYONE: "Everyone found it.",
    Outcome.NOBODY: "Nobody found it.",
    Outcome.SOME: "Some found it.",
    Outcome.NO_VOTES: "Nobody voted.",
}
_ENDINGS: Mapping[str, str] = {
    Ending.TARGET_SCORE: "the target score was reached",
    Ending.LAST_CARD: "the cards ran out",
    Ending.ENDED_BY_HOST: "the host ended it",
    Ending.ABANDONED: "it was abandoned",
    Ending.EVENT_LIMIT: "it reached the server's limit",
}


class Story:
    def __init__(self, pictures: Mapping[CardId, str]) -> None:
        self.pictures = pictures
        # Kept, because someone who leaves the lobby is gone from the view that follows.
        self._names: dict[PlayerId, str] = {}

    def tell(self, event: v1.Event, view: View) -> list[str]:
        """The lines for an event, given the view after it."""
        self._names |= {player.id: player.name for player in view.players}
        return list(self._tell(event, view))

    def catch_up(self, view: View) -> list[str]:
        """The lines for a view that does not follow from the events told so far."""
        self._names |= {player.id: player.name for player in view.players}
        lines = ["", f"Skipping to the present: round {view.round}, {view.phase}.", _scores(view)]
        if view.clue is not None:
            lines.append(self._clue(view))
        lines += self._table(view.table)
        return lines if view.ending is None else [*lines, self._ending(view)]

    def _tell(self, event: v1.Event, view: View) -> Iterator[str]:  # noqa: C901
        name = self._name
        match event:
            case v1.GameCreated():
                yield f"Game {event.game}: {_settings(event.settings)}."
            case v1.SettingsChanged():
                yield f"The settings change: {_settings(event.settings)}."
            case v1.PlayerJoined():
                yield f"{event.name} joins ({event.color}{', a bot' if event.bot else ''})."
            case v1.PlayerLeft():
                yield f"{name(event.player)} {'is removed' if event.by else 'leaves'}."
            case v1.BotStoodIn():
                yield f"{event.name}, a bot, takes an empty seat."
            case v1.ColorChanged():
                yield f"{name(event.player)} is now {event.color}."
            case v1.HostChanged():
                yield f"{name(event.host)} is the host."
            case v1.TokenReissued():
                yield f"{name(event.player)} gets a fresh token from {name(event.by)}."
            case v1.ChatPosted():
                yield f"<{name(event.player)}> {event.text}"
            case v1.DiscardsReshuffled():
                yield "The discards are shuffled into the pile."
            case v1.RoundStarted():
                teller = name(event.storyteller) if event.storyteller else "The first with a clue"
                yield from ("", f"Round {event.round}. {teller} is the storyteller.")
                if view.you and event.hand:
                    yield f"{name(view.you.player)} holds:"
                    yield from (f"   - {self._picture(card)}" for card in event.hand)
            case v1.StorytellerChanged():
                yield f"{name(event.storyteller)} is the storyteller instead."
            case v1.ClueGiven():
                yield self._clue(view)
            case v1.CardsPlayed():
                yield f"{name(event.player)} {'has a card taken' if event.late else 'has played'}."
            case v1.TableRevealed():
                yield from self._table(event.table)
            case v1.VoteCast():
                yield f"{name(event.player)} has voted."
            case v1.RoundScored():
                yield from self._result(event.result, view)
            case v1.MovedOn():
                cause = "The host moves on" if event.by else "Time is up"
                yield f"{cause}. Too late: {self._list(event.late)}."
            case v1.GamePaused():
                yield "The game is paused: too few players remain."
            case v1.GameIdled():
                yield "Nobody is playing, so timers and bots have stopped."
            case v1.GameResumed() | v1.GameWoke():
                yield "The game goes on."
            case v1.GameFinished():
                yield from ("", self._ending(view), _scores(view))
            case v1.RematchOpened():
                yield f"A rematch is open: game {event.game}."
            case v1.GameStarted() | v1.DeadlineSet() | v1.UnknownEvent():
                pass
            case _:
                assert_never(event)

    def _clue(self, view: View) -> str:
        parts = [f'"{view.clue}"'] if view.clue else []
        parts += ["(a recording)"] if view.sound else []
        parts += ["(said aloud)"] if view.aloud else []
        return f"{self._name(view.storyteller)} gives the clue {' '.join(parts)}"

    def _table(self, table: Iterable[CardId]) -> list[str]:
        return [f"  {number:2}. {self._picture(card)}" for number, card in enumerate(table, 1)]

    def _result(self, result: RoundResult, view: View) -> Iterator[str]:
        told = f"{self._name(result.storyteller)}'s card: {self._picture(result.card)}"
        yield f"{told} {_OUTCOMES.get(result.outcome, '')}".rstrip()
        for number, card in enumerate(result.table, 1):
            mark = "*" if card.card == result.card else " "
            votes = f", chosen by {self._list(card.voters)}" if card.voters else ""
            yield f" {mark}{number:2}. from {self._name(card.player)}{votes}"
        yield _scores(view, {points.player: points.total for points in result.points})

    def _ending(self, view: View) -> str:
        why = _ENDINGS.get(view.ending or "", view.ending)
        return f"The game is over: {why}. Won by {self._list(view.winners)}."

    def _picture(self, card: CardId) -> str:
        return self.pictures.get(card) or f"Card {card}."

    def _name(self, player: PlayerId | None) -> str:
        return "Nobody" if player is None else self._names.get(player, player)

    def _list(self, players: Iterable[PlayerId]) -> str:
        return ", ".join(map(self._name, players)) or "nobody"


def _settings(settings: v1.Settings) -> str:
    return f"{settings.ruleset} rules, target score {settings.target_score}"


def _scores(view: View, gains: Mapping[PlayerId, int] | None = None) -> str:
    def score(player: v1.Player) -> str:
        gain = f" (+{gains[player.id]})" if gains and gains.get(player.id) else ""
        gone = " (left)" if player.standing == Standing.LEFT else ""
        return f"{player.name} {player.score}{gain}{gone}"

    return "Scores: " + ", ".join(map(score, sorted(view.players, key=lambda p: -p.score)))
