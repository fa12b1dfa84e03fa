"""Seeded games in which anything may happen: arrivals, departures, bots, timeouts, mistakes."""

from random import Random

from dixit_protocol import v1
from dixit_server.rules import bounds
from dixit_server.rules.actions import Abandon, Join, Move, ReissueToken, ReplaceHost, TimeOut
from dixit_server.rules.moves import awaited
from dixit_server.rules.refusal import Refusal
from dixit_server.rules.views import view_of
from tests.rules.stories import NAMES, Table


def random_game(seed):
    """A finished game; its `entries` are the log."""
    *_, (table, _) = random_steps(seed)
    return table


def random_steps(seed, most=250):
    """Yield the table, and the events just added, after each accepted action until the end."""
    chance = Random(seed)
    odyssey = chance.random() < 0.5
    timers = {phase: chance.choice([None, 30, 86400]) for phase in ("clue", "play", "vote")}
    table = Table(
        seed=chance.randbytes(32).hex(),
        cards=chance.choice([84, 84, 84, 50, 30]),
        ruleset="odyssey" if odyssey else "classic",
        target_score=chance.choice([8, 30, 1000]),
        timers=v1.TimersChange(**timers),
        reshuffle=chance.random() < 0.3,
        first_edition=chance.random() < 0.3,
    )
    seats = min(chance.randint(3, 12 if odyssey else 6), len(table.deck) // 7)
    for name in NAMES[:seats]:
        yield table, table.act(Join(name))
    unrest, asleep = chance.choice([0, 0.05, 0.15, 0.4]), chance.random() < 0.2
    for _ in range(most):
        if table.game.ending is not None:
            break
        table.now += chance.randint(0, 3000)
        if chance.random() < unrest:
            action = disturbance(table, chance)
        elif asleep and table.game.deadline is not None:
            table.now, action = max(table.now, table.game.deadline), TimeOut()
        else:
            action = progress(table, chance)
        try:
            events = table.act(action)
        except Refusal:
            continue
        yield table, events
    if table.game.ending is None:
        table.now += (bounds.ABANDON_SECONDS + 3600) * 1000
        game = table.game
        yield table, table.act(Move(game.host, v1.EndGame()) if game.host else Abandon())


def progress(table, chance):
    game = table.game
    if not awaited(game):
        if not game.started and len(game.players) >= 3:
            return Move(game.host, v1.StartGame(), deck=table.deck)
        return Join(f"guest {game.joins}")
    player = chance.choice(awaited(game))
    you, number = view_of(game, player).you, game.round.number
    cards = tuple(
        chance.sample(
            you.choices, min(chance.randint(you.min_cards, you.max_cards), len(you.choices))
        )
    )
    if game.phase == "clue":
        return Move(player, v1.GiveClue(round=number, card=cards[0], clue="Far away"))
    kind = v1.PlayCards if game.phase == "play" else v1.Vote
    return Move(player, kind(round=number, cards=cards))


def disturbance(table, chance):
    game = table.game
    if not game.people():
        return Join(f"guest {game.joins}")
    person, anyone = chance.choice(game.people()).id, chance.choice(list(game.players))
    online = frozenset(p.id for p in game.people() if chance.random() < 0.5)
    if game.deadline is not None and chance.random() < 0.2:
        table.now = max(table.now, game.deadline)
        return TimeOut()
    timers = v1.TimersChange(clue=chance.choice([None, 5]), play=60, vote=chance.choice([None, 9]))
    hosts = [
        v1.AddBot(),
        *[v1.AddBot(replaces=p.id) for p in game.players.values() if p.standing == "left"][-2:],
        v1.RemovePlayer(player=anyone),
        v1.PassHost(player=anyone),
        v1.MoveOn(round=game.round.number, phase=game.phase),
        v1.ChangeSettings(settings=v1.SettingsChange(timers=timers, listed=chance.random() < 0.5)),
    ]
    return chance.choice(
        [
            Join(f"guest {game.joins}"),
            Move(person, v1.Leave(), online=online),
            Move(person, v1.Chat(text="Hello")),
            Move(person, v1.ChangeColor(color=chance.choice(list(v1.Color)))),
            Move(person, v1.Wake()),
            ReissueToken(anyone, by=game.host),
            ReplaceHost(online),
            *[Move(game.host, command) for command in hosts],
        ]
    )
