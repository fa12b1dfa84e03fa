"""A table for telling short stories at. Players go by their names."""

import pytest

from dixit_protocol import v1
from dixit_server.rules import events as e
from dixit_server.rules.actions import Join, Move, TimeOut
from dixit_server.rules.decide import create, decide
from dixit_server.rules.evolve import evolve
from dixit_server.rules.moves import awaited
from dixit_server.rules.refusal import Refusal
from dixit_server.rules.settings import changed, default_settings
from dixit_server.rules.variants import VARIANTS
from dixit_server.rules.views import view_of

NAMES = "ann bo cy di ed flo gus hal ida jo kit lu".split()  # noqa: SIM905
SEED = "5e" * 32
EVERY_RULESET = tuple(VARIANTS)


class Table:
    def __init__(self, *, cards=84, seed=SEED, **settings):
        self.deck = tuple(f"card-{n:03}" for n in range(cards))
        self.now = 1_767_225_600_000
        chosen = changed(default_settings("plain"), v1.SettingsChange(**settings))
        created = create("testgame2345", chosen, seed)
        self.entries = [e.Entry(1, self.now, created)]
        self.game = evolve(None, created)
        self.ids = {}

    def act(self, action):
        events = decide(self.game, action, self.now)
        for event in events:
            self.game = evolve(self.game, event)
            self.entries.append(e.Entry(self.game.seq, self.now, event))
        self.ids |= {player.name.lower(): player.id for player in self.game.present()}
        return events

    def join(self, *names):
        for name in names:
            self.act(Join(name, rulesets=EVERY_RULESET))

    def do(self, name, command, **facts):
        return self.act(Move(self.ids[name], command, deck=self.deck, **facts))

    def __getitem__(self, name):
        return self.game.players[self.ids[name]]

    def name_of(self, player):
        return player and self.game.players[player].name.lower()

    @property
    def round(self):
        return self.game.round.number

    @property
    def storyteller(self):
        return self.name_of(self.game.round.storyteller)

    @property
    def awaited(self):
        return [self.name_of(player) for player in awaited(self.game)]

    @property
    def winners(self):
        return [self.name_of(player) for player in self.game.winners]

    def view(self, name=None):
        return view_of(self.game, name and self.ids[name])

    def count(self, kind):
        return sum(isinstance(entry.event, kind) for entry in self.entries)

    def tell(self, name=None):
        name = name or self.awaited[0]
        if self.game.rules.blind_clue:
            self.do(name, v1.GiveBlindClue(round=self.round, clue="Ah"))
        else:
            self.do(name, v1.GiveClue(round=self.round, card=self[name].hand[0], clue="Ah"))

    def play(self, *names):
        for name in names or iter(self._next_to_play, None):
            cards = self[name].hand[: self.game.round.cards_to_play]
            self.do(name, v1.PlayCards(round=self.round, cards=cards))

    def _next_to_play(self):
        return self.awaited[0] if self.game.phase == "play" else None

    def card_of(self, owner):
        """The card that "bo" played; "bo2" is Bo's second."""
        return self.game.round.played[self.ids[owner.removesuffix("2")]][owner.endswith("2")]

    def vote(self, **choices):
        for voter, owners in choices.items():
            cards = tuple(self.card_of(owner) for owner in owners.split())
            self.do(voter, v1.Vote(round=self.round, cards=cards))

    def veto(self, owner):
        self.do(self.storyteller, v1.Veto(round=self.round, cards=(self.card_of(owner),)))

    def finish_round(self):
        """Everyone finds the storyteller's card."""
        if self.game.phase == "clue":
            self.tell()
        if self.game.phase == "play":
            self.play()
        self.vote(**dict.fromkeys(self.awaited, self.storyteller))
        if self.game.phase == "vote" and self.game.rules.veto:
            self.veto(self.storyteller)

    def leave(self, *names):
        for name in names:
            self.do(name, v1.Leave())

    def move_on(self):
        self.do(self.name_of(self.game.host), v1.MoveOn(round=self.round, phase=self.game.phase))

    def time_out(self):
        self.now = self.game.deadline
        self.act(TimeOut())

    def points(self):
        return {self.name_of(p.player): p.total for p in self.game.last_round.points}


def lobby(players=4, **settings):
    table = Table(**settings)
    table.join(*NAMES[:players])
    return table


def started(players=4, **settings):
    table = lobby(players, **settings)
    table.do("ann", v1.StartGame())
    return table


def playing(players=4, **settings):
    """Ann has given the clue."""
    table = started(players, **settings)
    table.tell("ann")
    return table


def voting(players=4, **settings):
    table = playing(players, **settings)
    table.play()
    return table


def refused(code):
    return pytest.raises(Refusal, check=lambda refusal: refusal.code == code)
