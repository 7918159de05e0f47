"""Results as a client sees them, and a comparison that knows quantities by value."""

import gzip
import json
import re
from fractions import Fraction
from pathlib import Path

from sizing.core.edits.changes import apply
from sizing.core.fit.target import Target
from sizing.core.job.parsing import parse_job
from sizing.core.result import encode_json
from sizing.core.size import size
from sizing.core.snapshot.builder import snapshot_of

REFERENCE = Path(__file__).resolve().parents[1] / "reference"
ROLES = ("driver", "executor")

_UNITS = {"": 1, "m": Fraction(1, 1000), "k": 10**3, "M": 10**6, "G": 10**9, "T": 10**12}
_UNITS |= {"Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40}


def as_json(value):
    return json.loads(encode_json(value))


def target_of(objects, **options):
    return Target(snapshot_of(list(objects), "objects"), **options)


def sized(job, objects=None, **target_options):
    fields = dict(job)
    changes = fields.pop("changes", {})
    target = None if objects is None else target_of(objects, **target_options)
    return as_json(size(apply(parse_job(fields), changes), target))


def recordings(name):
    with gzip.open(REFERENCE / name, "rt") as lines:
        return [json.loads(line) for line in lines]


def amount(text):
    """Written apart from the product's parser. Text that is no quantity stands for itself."""
    match = re.fullmatch(r"([\d.]+?(?:e-?\d+)?)([a-zA-Z]*)", text)
    if not match or match[2] not in _UNITS or match[1].count(".") > 1:
        return text
    return Fraction(match[1]) * _UNITS[match[2]]


def _like(actual, expected):
    """`actual`, cut down to the keys of `expected`, and in its spelling where they agree."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {key: _like(actual.get(key), value) for key, value in expected.items()}
    if isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        return list(map(_like, actual, expected))
    is_text = isinstance(actual, str) and isinstance(expected, str)
    return expected if is_text and amount(actual) == amount(expected) else actual


def assert_has(actual, expected, label=""):
    """None stands for null or absent."""
    found = _like(actual, expected)
    assert found == expected, f"{label}\n  found: {found}\n wanted: {expected}"


def codes(result, *, with_notes=False):
    return [f["code"] for f in result["findings"] if with_notes or f["severity"] != "info"]


def finding(result, code):
    matching = [each for each in result["findings"] if each["code"] == code]
    assert matching, f"No {code} in {result['findings']}"
    return matching[0]


def cases(**named):
    """Arguments for `parametrize`, from a table of named cases."""
    return {"argvalues": list(named.values()), "ids": list(named)}
