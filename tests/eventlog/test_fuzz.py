"""A short, seeded run of fuzz.py."""

import random

import pytest

from tests.eventlog import fuzz


@pytest.mark.parametrize("mutate", [fuzz.with_changed_bytes, fuzz.with_odd_values])
def test_any_input_gives_advice_or_a_clear_error(mutate):
    were_read = [fuzz.check(mutate(random.Random(seed))) for seed in range(400)]
    assert 100 < sum(were_read) < 400
