"""The rulesets, the settings that adjust them, and what depends on the head count."""

from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict, replace

from dixit_protocol.v1 import Code, Ruleset, Settings, SettingsChange, Timers
from dixit_server.rules.refusal import Refusal

CLASSIC = Ruleset(
    id="classic",
    min_players=3,
    max_players=6,
    bonus_cap=None,
    second_vote_from=None,
    lone_finder_of_three=3,
    reshuffle=False,
)
ODYSSEY = replace(
    CLASSIC, id="odyssey", max_players=12, bonus_cap=3, second_vote_from=7, reshuffle=True
)
RULESETS = {ruleset.id: ruleset for ruleset in (CLASSIC, ODYSSEY)}


def default_settings(deck: str) -> Settings:
    return Settings(
        ruleset=CLASSIC.id,
        deck=deck,
        target_score=30,
        timers=Timers(),
        reshuffle=False,
        first_edition=False,
        listed=False,
        locked=False,
    )


def changed(settings: Settings, change: SettingsChange) -> Settings:
    given: dict[str, Any] = {k: v for k, v in asdict(change).items() if v is not UNSET}
    if change.timers is not UNSET:
        timers = asdict(change.timers) if change.timers else {}
        given["timers"] = Timers(**{phase: int(s) for phase, s in timers.items() if s is not None})
    return replace(settings, **given)


def rules_for(settings: Settings) -> Ruleset:
    ruleset = RULESETS.get(settings.ruleset)
    if ruleset is None:
        raise Refusal(Code.UNKNOWN_RULESET, f"The rulesets are: {', '.join(RULESETS)}.")
    return replace(
        ruleset,
        reshuffle=ruleset.reshuffle or settings.reshuffle,
        lone_finder_of_three=4 if settings.first_edition else ruleset.lone_finder_of_three,
    )


def hand_size(players: int) -> int:
    return 7 if players <= 3 else 6


def cards_to_play(players: int) -> int:
    return 2 if players == 3 else 1


def max_votes(rules: Ruleset, players: int) -> int:
    return 2 if rules.second_vote_from is not None and players >= rules.second_vote_from else 1


def cards_needed(players: int) -> int:
    """Enough to deal every hand and to refill them once."""
    return players * hand_size(players) + 1 + (players - 1) * cards_to_play(players)
