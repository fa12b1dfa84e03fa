"""Everyday topics, which link a clue to a card when they have no word in common.

Each line of topics.txt is a topic's name, which can serve as a clue, and then its English words.
"""

from collections import defaultdict
from functools import cache
from importlib.resources import files

from dixit_server.bots.words import terms


def topics_of(term: str) -> list[str]:
    return _thesaurus().get(term, [])


@cache
def _thesaurus() -> dict[str, list[str]]:
    topics = defaultdict[str, list[str]](list)
    for line in (files("dixit_server.bots") / "topics.txt").read_text("utf-8").splitlines():
        name, _, words = line.partition(": ")
        own_name = terms(name)[-1:]
        for term in dict.fromkeys(own_name + [t for word in words.split() for t in terms(word)]):
            topics[term].append(name)
    return dict(topics)
