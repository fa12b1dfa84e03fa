"""The seeded shuffle."""

import hashlib
from collections import Counter

from dixit_server.rules.shuffle import shuffled
from tests.rules.stories import SEED, started


def test_every_order_is_about_as_likely():
    orders = Counter(shuffled(SEED, f"table:{n}", "abcd") for n in range(12_000))
    chi_squared = sum((seen - 500) ** 2 / 500 for seen in orders.values())
    assert len(orders) == 24 and chi_squared < 49.7  # the 99.9th percentile for 23 degrees


def test_the_seed_is_committed_to_from_the_first_event():
    assert started().view().seed_hash == hashlib.sha256(bytes.fromhex(SEED)).hexdigest()


def test_another_seed_deals_other_hands():
    assert started()["ann"].hand == started()["ann"].hand != started(seed="00" * 32)["ann"].hand
