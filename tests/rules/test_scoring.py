"""The scoring table. Ann is the storyteller, and a vote names the card's owner."""

from tests.rules.stories import refused, voting


def test_when_everyone_finds_the_card_the_storyteller_gets_nothing():
    table = voting()
    table.vote(bo="ann", cy="ann", di="ann")
    assert table.points() == {"ann": 0, "bo": 2, "cy": 2, "di": 2}


def test_when_nobody_finds_it_the_voters_get_two_and_their_bonus():
    table = voting()
    table.vote(bo="cy", cy="bo", di="bo")
    assert table.points() == {"ann": 0, "bo": 4, "cy": 3, "di": 2}


def test_a_wrong_guesser_still_earns_the_bonus():
    table = voting()
    table.vote(bo="ann", cy="di", di="cy")
    assert table.points() == {"ann": 3, "bo": 3, "cy": 1, "di": 1}


def test_the_classic_bonus_has_no_cap_and_odysseys_stops_at_three():
    for ruleset, earned in [("classic", 7), ("odyssey", 6)]:
        table = voting(6, ruleset=ruleset)
        table.vote(bo="ann", cy="bo", di="bo", ed="bo", flo="bo")
        assert table.points()["bo"] == earned


def test_with_three_players_both_your_cards_are_barred_and_both_earn():
    table = voting(3)
    assert len(table.game.round.table) == 5
    for own in ("bo", "bo2"):
        with refused("own_card"):
            table.vote(bo=own)
    table.vote(bo="ann", cy="bo2")
    assert table.points() == {"ann": 3, "bo": 4, "cy": 0}


def test_the_first_edition_pays_four_for_a_lone_finder_of_three():
    table = voting(3, first_edition=True)
    table.vote(bo="ann", cy="bo")
    assert table.points() == {"ann": 4, "bo": 5, "cy": 0}


def test_the_first_edition_changes_nothing_for_four():
    table = voting(4, first_edition=True)
    table.vote(bo="ann", cy="di", di="cy")
    assert table.points()["ann"] == 3


def test_everyone_is_judged_on_the_votes_cast():
    table = voting()
    table.vote(bo="ann", cy="ann")
    table.move_on()
    assert table.points() == {"ann": 0, "bo": 2, "cy": 2, "di": 0}


def test_an_abstainer_earns_only_the_bonus():
    table = voting()
    table.vote(bo="di", cy="di")
    table.move_on()
    assert table.points() == {"ann": 0, "bo": 2, "cy": 2, "di": 2}
    assert [(p.base, p.bonus) for p in table.game.last_round.points][3] == (0, 2)


def test_a_round_with_no_vote_scores_nothing():
    table = voting()
    table.move_on()
    assert (set(table.points().values()), table.game.last_round.outcome) == ({0}, "no_votes")


def test_from_seven_in_odyssey_either_vote_finds_and_a_single_one_earns_more():
    table = voting(7, ruleset="odyssey")
    table.vote(bo="ann", cy="di ann", di="ed flo", ed="di", flo="di ed", gus="di")
    assert table.points() == {"ann": 3, "bo": 4, "cy": 3, "di": 3, "ed": 2, "flo": 1, "gus": 0}


def test_the_single_vote_earns_its_point_also_when_everyone_finds():
    table = voting(7, ruleset="odyssey")
    table.vote(bo="ann", cy="ann bo", di="ann", ed="ann", flo="ann", gus="ann")
    assert table.points() == {"ann": 0, "bo": 4, "cy": 2, "di": 3, "ed": 3, "flo": 3, "gus": 3}


def test_below_seven_odyssey_has_one_vote_and_no_extra_point():
    table = voting(6, ruleset="odyssey")
    with refused("wrong_card_count"):
        table.vote(bo="ann cy")
    table.finish_round()
    assert table.points()["bo"] == 2


def test_a_second_vote_must_be_another_card_and_not_your_own():
    table = voting(7, ruleset="odyssey")
    with refused("wrong_card_count"):
        table.vote(bo="ann ann")
    with refused("own_card"):
        table.vote(bo="ann bo")
