import csv
import subprocess
import sys
from pathlib import Path

import pytest

from sizing.core.cost import LIST_PRICES
from sizing.core.kube.quantity import parse_quantity
from sizing.core.machines import ec2
from sizing.core.snapshot.pools import Ec2Settings


def test_every_type_has_the_allocatable_that_karpenter_publishes():
    rows = list(csv.DictReader(Path(ec2.__file__).with_suffix(".csv").read_text().splitlines()))
    assert len(rows) == len(ec2.catalogue()) == 1363
    for row in rows:
        _, allocatable = ec2.figures(ec2.type_named(row["name"]), Ec2Settings())
        for name in ("cpu", "memory", "pods"):
            assert allocatable[name] == parse_quantity(row[f"allocatable_{name}"]), row["name"]


@pytest.mark.parametrize("name", ["m6i.large", "r6i.4xlarge", "g5.xlarge"])
def test_the_list_rates_add_up_to_the_catalogues_prices(name):
    kind = ec2.type_named(name)
    assert LIST_PRICES.per_hour(kind.size) == pytest.approx(kind.list_price)


def test_a_command_with_no_snapshot_does_not_load_the_catalogue():
    program = (
        "from sparkgauge.cli import main; from sizing.core.machines.ec2 import catalogue\n"
        "try: main(['size', '--executors', '3'])\n"
        "finally: print('loads:', catalogue.cache_info().misses)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert "at list prices" in done.stdout and "loads: 0" in done.stdout
