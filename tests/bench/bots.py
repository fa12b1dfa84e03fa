"""Measure how well bots understand clues, how they fare among themselves, and a move's cost.

Run it as: python -m tests.bench.bots [clues] [games] [speed]
"""

import argparse
import csv
import statistics
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

from msgspec.structs import replace

from dixit_server.bots.choice import choose
from dixit_server.decks.built_in import built_in_deck
from dixit_server.decks.deck import make_deck
from tests.bots.games import asked, play_game

CLUES = Path(__file__).with_name("clues.csv")
DRAWS = 200
GAMES = 200
TABLES = [(3, "classic"), (4, "classic"), (5, "classic"), (6, "classic"), (8, "odyssey")]


def share_found(card, clue, draws=DRAWS):
    """How often a bot, in any seat, votes for `card` among four others drawn at random."""
    deck, chance, found = built_in_deck(), Random(f"{card}:{clue}"), 0
    others = [other.id for other in deck.cards if other.id != card]
    assert len(others) == len(deck.cards) - 1, f"There is no card {card}."
    for draw in range(draws):
        table = chance.sample([card, *chance.sample(others, 4)], 5)
        found += choose(asked("vote", table, clue, seat=draw % 3), deck, chance).cards == (card,)
    return found / draws


def clues():
    with CLUES.open(encoding="utf-8", newline="") as file:
        shares = [share_found(row["card"], row["clue"]) for row in csv.DictReader(file)]
    chance = Random(0)
    means = [statistics.fmean(chance.choices(shares, k=len(shares))) for _ in range(10_000)]
    low, *_, high = statistics.quantiles(means, n=40)
    print(f"{len(shares)} clues, {DRAWS} draws each: found {statistics.fmean(shares):.1%}", end="")
    print(f" (95% bootstrap interval over clues {low:.1%} to {high:.1%}; chance is 20%)")


def games():
    print("players ruleset rounds storyteller-scores everyone nobody voters-right second-votes")
    for players, ruleset in TABLES:
        rounds = [
            result
            for seed in range(GAMES)
            for result in play_game(built_in_deck(), players, seed, ruleset=ruleset)
        ]
        outcomes, voters = Counter(r.outcome for r in rounds), len(rounds) * (players - 1)
        right = sum(len(c.voters) for r in rounds for c in r.table if c.card == r.card)
        votes = sum(len(c.voters) for r in rounds for c in r.table)
        shares = [outcomes[outcome] / len(rounds) for outcome in ("some", "everyone", "nobody")]
        shares += [right / voters, votes / voters - 1]
        print(players, ruleset, len(rounds), *(f"{share:.1%}" for share in shares), end="; ")
        print(len({r.clue for r in rounds}), "different clues")


def speed():
    cards = built_in_deck().cards
    many = tuple(replace(cards[n % len(cards)], id=f"card-{n}") for n in range(5_000))
    for deck in (make_deck("Small", cards), make_deck("Large", many)):
        costs = []

        def timed(view, deck, chance, costs=costs):
            began = time.process_time()
            move = choose(view, deck, chance)
            costs.append((view.phase, 1000 * (time.process_time() - began)))
            return move

        for seed in range(30):
            play_game(deck, 6, seed, choose=timed)
        print(f"{len(deck.cards)} cards, CPU ms: first move {costs[0][1]:.0f}")
        by_phase = defaultdict(list)
        for phase, cost in costs[1:]:
            by_phase[phase].append(cost)
        for phase, each in by_phase.items():
            high = statistics.quantiles(each, n=100)[-1]
            print(f"  {phase}: median {statistics.median(each):.2f}, 99th percentile {high:.2f}")


if __name__ == "__main__":
    parts = {"speed": speed, "games": games, "clues": clues}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts), default=list(parts))
    wanted = parser.parse_args().parts
    if unknown := set(wanted) - parts.keys():
        parser.error(f"cannot measure {', '.join(unknown)}")
    for name in wanted:
        parts[name]()
