"""Who sees what of an event. A stored secret reaches the wire only by being copied here."""

from collections.abc import Collection
from typing import assert_never

from dixit_protocol import v1
from dixit_protocol.v1 import PlayerId
from dixit_server.rules import events as e

_WITH_ONE_OWNER = (e.VoteCast, e.CardsPlayed, e.ClueGiven, e.BotStoodIn)


def insiders(event: e.Event) -> Collection[PlayerId]:
    """Those who see more of `event` than a spectator does."""
    if isinstance(event, _WITH_ONE_OWNER):
        return (event.player,)
    return event.hands if isinstance(event, e.RoundStarted) else ()


def project_entry(entry: e.Entry, viewer: PlayerId | None) -> v1.Entry:
    return v1.Entry(entry.seq, entry.at, project(entry.event, viewer))


def project(event: e.Event, viewer: PlayerId | None) -> v1.Event:  # noqa: C901
    match event:
        case e.VoteCast(player=player):
            return v1.VoteCast(player=player, cards=event.cards if viewer == player else None)
        case e.CardsPlayed(player=player):
            cards = event.cards if viewer == player else None
            return v1.CardsPlayed(player=player, late=event.late, cards=cards)
        case e.RoundStarted():
            return v1.RoundStarted(
                round=event.round,
                storyteller=event.storyteller,
                pile=event.pile,
                cards_to_play=event.cards_to_play,
                max_votes=event.max_votes,
                dealt_in=event.dealt_in,
                hand=None if viewer is None else event.hands.get(viewer),
            )
        case e.ClueGiven(player=player):
            return v1.ClueGiven(
                player=player,
                clue=event.clue,
                sound=event.sound,
                aloud=event.aloud,
                card=event.card if viewer == player else None,
            )
        case e.RoundScored():
            return v1.RoundScored(result=event.result)
        case e.TableRevealed():
            return v1.TableRevealed(table=event.table)
        case e.DeadlineSet():
            return v1.DeadlineSet(deadline=event.deadline)
        case e.BotStoodIn(player=player):
            return v1.BotStoodIn(
                player=player,
                name=event.name,
                color=event.color,
                standing=event.standing,
                hand=event.hand if viewer == player else None,
            )
        case e.GameCreated():
            return v1.GameCreated(
                game=event.game,
                settings=event.settings,
                rules=event.rules,
                seed_hash=event.seed_hash,
            )
        case e.GameStarted():
            return v1.GameStarted(pile=len(event.pile))
        case e.DiscardsReshuffled():
            return v1.DiscardsReshuffled(pile=len(event.pile))
        case e.SettingsChanged():
            return v1.SettingsChanged(settings=event.settings, rules=event.rules)
        case e.PlayerJoined():
            return v1.PlayerJoined(
                player=event.player,
                name=event.name,
                color=event.color,
                bot=event.bot,
                standing=event.standing,
            )
        case e.PlayerLeft():
            return v1.PlayerLeft(player=event.player, by=event.by, kept=event.kept)
        case e.ColorChanged():
            return v1.ColorChanged(player=event.player, color=event.color)
        case e.HostChanged():
            return v1.HostChanged(host=event.host)
        case e.TokenReissued():
            return v1.TokenReissued(player=event.player, by=event.by)
        case e.ChatPosted():
            return v1.ChatPosted(player=event.player, text=event.text)
        case e.StorytellerChanged():
            return v1.StorytellerChanged(storyteller=event.storyteller)
        case e.MovedOn():
            return v1.MovedOn(by=event.by, late=event.late)
        case e.GamePaused():
            return v1.GamePaused()
        case e.GameResumed():
            return v1.GameResumed(phase=event.phase)
        case e.GameIdled():
            return v1.GameIdled()
        case e.GameWoke():
            return v1.GameWoke()
        case e.GameFinished():
            return v1.GameFinished(winners=event.winners, ending=event.ending)
        case e.RematchOpened():
            return v1.RematchOpened(game=event.game)
        case _:
            assert_never(event)
