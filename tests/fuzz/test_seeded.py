from random import Random

import pytest

from tests.fuzz.mutation import with_damaged_bytes
from tests.fuzz.targets import TARGETS, seeds_of

# A round of these checks, fixes, masks and edits a whole file.
ROUNDS = dict.fromkeys(("hosts", "host-values", "emr", "emr-values", "scripts"), 20)


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_raises_only_declared_exceptions(name):
    random, (target, _), seeds = Random(name), TARGETS[name], seeds_of(name)
    for _ in range(ROUNDS.get(name, 150)):
        data = with_damaged_bytes(random.choice(seeds), random)
        try:
            target(data)
        except Exception as error:
            raise AssertionError(f"{name} failed on {data!r}") from error
