"""What a bot sees in a card.

Bots all read the same list of associations, so left alone they would all understand each other's
clues, and no storyteller would score. Each therefore has an outlook, from which it misses a third
of a card's moods, themes and sayings. Neighbours miss different thirds.
"""

from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from dixit_server.bots.topics import topics_of
from dixit_server.bots.words import terms
from dixit_server.decks.deck import DeckCard

OUTLOOKS = 3

_MOST_OF_A_KIND = 24
_MOST_TERMS = 200
_DESCRIPTION, _THING, _SUBJECT, _IDEA = 0.5, 0.8, 1.2, 1.0
_SUBJECTS = 2


class Impression(Struct, frozen=True):
    """How strongly a card calls up each term and each topic, at about 1 for the strongest."""

    terms: dict[str, float]
    topics: dict[str, float]


def ideas(card: DeckCard, outlook: int | None) -> list[str]:
    """The moods, themes and sayings that occur to a bot; all of them, without an outlook."""
    found = [i for kind in (card.moods, card.themes, card.sayings) for i in kind[:_MOST_OF_A_KIND]]
    if len(found) < OUTLOOKS:
        return found
    return [idea for place, idea in enumerate(found) if place % OUTLOOKS != outlook]


def subjects(card: DeckCard) -> tuple[str, ...]:
    """What the picture is mainly of, since people list that first."""
    return card.things[:_SUBJECTS] or card.themes[:1]


def with_pairs(found: list[str]) -> list[str]:
    """Neighbouring terms count together too, so that a whole saying beats its scattered words."""
    return found + [f"{first} {second}" for first, second in pairwise(found)]


@lru_cache(maxsize=1024)
def impression(card: DeckCard, outlook: int | None) -> Impression:
    phrases = [(thing, _SUBJECT) for thing in card.things[:_SUBJECTS]]
    phrases += [(idea, _IDEA) for idea in ideas(card, outlook)]
    phrases += [(thing, _THING) for thing in card.things[_SUBJECTS:_MOST_OF_A_KIND]]
    strengths = dict.fromkeys(terms(card.description)[: _MOST_TERMS // 4], _DESCRIPTION)
    for phrase, weight in phrases:
        if len(strengths) >= _MOST_TERMS:
            break
        found = terms(phrase)
        for term in with_pairs(found):
            strength, before = weight / len(found) ** 0.3, strengths.get(term, 0)
            strengths[term] = max(strength, before) + 0.25 * min(strength, before)
    sums = defaultdict[str, float](float)
    for term, strength in strengths.items():
        for topic in (topics := topics_of(term)):
            sums[topic] += strength / len(topics) ** 0.5
    return Impression(strengths, {topic: 2 * s / (s + 3) for topic, s in sums.items()})
