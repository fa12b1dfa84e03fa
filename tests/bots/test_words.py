"""Which words a bot takes for the same, and what its thesaurus knows."""

import pytest

from dixit_server.bots.topics import topics_of
from dixit_server.bots.words import terms


@pytest.mark.parametrize(
    "family",
    [
        "dance dances dancing DANCED",
        "lonely loneliness",
        "child children childhood child's",
        "hope hoping hopeful hopes",
        "swim swimming",
        "memory memories",
        "happy happiness happily",
        "café cafe ｃａｆｅ",
        "свобода свободы",
        "cat 🐈",
    ],
)
def test_forms_of_a_word_are_one_term(family):
    [[_term]] = {tuple(terms(word)) for word in family.split()}


@pytest.mark.parametrize("pair", ["star stare", "car care", "win wine", "new news", "दिल दाल"])
def test_words_that_only_look_alike_stay_apart(pair):
    assert len(set(terms(pair))) == 2


def test_filler_and_punctuation_carry_no_meaning():
    assert terms("It’s… not the… ?!") == []


def test_a_word_belongs_to_each_of_its_topics():
    assert set(topics_of(*terms("blizzards"))) == {"Winter"}
    assert {"Night", "The heavens"} <= set(topics_of(*terms("Moon")))
