"""The first release held `declared` flat. flat_declared.json is what that release wrote."""

import json
from pathlib import Path

import pytest

from frontend.workbench.links import unpack
from sizing.base.values import InvalidInput
from sizing.core.edits.changes import apply
from sizing.core.job.parsing import parse_job
from sizing.core.size import size
from sizing.models import Origin, Revision
from tests.formats.helpers import job_in

WRITTEN = json.loads(Path(__file__).with_name("flat_declared.json").read_text())
RENAMED = {
    "by_operator": "operator_gang",
    "min_resources": "gang_resources",
    "index": "source_index",
}


def flattened(job):
    declared = job.as_json()["declared"]
    for part in ("gang", "facts", "remarks", "origin"):
        declared |= {RENAMED.get(name, name): e for name, e in declared.pop(part, {}).items()}
    return declared


@pytest.mark.parametrize("written", WRITTEN.values(), ids=WRITTEN)
def test_nothing_is_lost_from_a_row_a_request_or_a_link(written):
    sent = json.loads(written["stored"])
    rows = [model(job_json=written["stored"]).job for model in (Revision, Origin)]
    for job in (*rows, parse_job(sent), unpack(written["link"])):
        assert flattened(job) == sent["declared"]
        assert job.as_json().keys() == sent.keys()


@pytest.mark.parametrize("written", WRITTEN.values(), ids=WRITTEN)
def test_nothing_is_lost_from_an_exported_file(written):
    for text in written["files"]:
        assert flattened(job_in(text)) == json.loads(written["files"][0]).get("declared", {})


@pytest.mark.parametrize(
    ("name", "code"), [(name, code) for name in WRITTEN for code in WRITTEN[name]["changes"]]
)
def test_the_changes_of_a_finding_still_mend_it(name, code):
    job = parse_job(json.loads(WRITTEN[name]["stored"]))
    mended = apply(job, WRITTEN[name]["changes"][code])
    before, after = ([found.code for found in size(e).findings].count(code) for e in (job, mended))
    assert after == before - 1


def test_equal_jobs_give_equal_json():
    job = parse_job({"declared": {"operator_gang": True}})
    assert apply(job, {"declared": {"operator_gang": None}}).as_json()["declared"] == {}


@pytest.mark.parametrize("declared", [{"gang": 1, "operator_gang": True}, {"unheard_of": 1}, []])
def test_a_damaged_one_is_refused_by_name(declared):
    with pytest.raises(InvalidInput, match=r"^declared"):
        parse_job({"declared": declared})
