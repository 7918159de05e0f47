"""Scripts and requests as an old editor saves them, or as they are copied from a page."""

import pytest

from sizing.core.edits.changes import apply
from sizing.formats.exporting import SOURCE, export
from sizing.formats.masking import masked_text
from sizing.formats.source import Source
from tests.checking.helpers import checked
from tests.formats.helpers import job_in
from tests.formats.test_emr import every_writing

SCRIPT = (
    "#!/bin/bash\n# Nightly\nspark-submit --master k8s://k \\\n  --executor-memory 4g \\\n"
    "  --conf spark.db.password=hunter22 \\\n  a.py\n"
)
WITH_RETURNS = SCRIPT.replace("\n", "\r")


def edited(text):
    job = apply(job_in(text), {"conf": {"spark.executor.memory": "6g", "spark.a": "b"}})
    return export(job, SOURCE, Source("run.sh", text)).text


def test_lines_that_end_in_a_carriage_return_are_read_edited_and_masked_as_any():
    assert checked(WITH_RETURNS) == checked(SCRIPT)
    assert edited(WITH_RETURNS) == edited(SCRIPT).replace("\n", "\r")
    masked = masked_text(Source("run.sh", WITH_RETURNS))
    assert "hunter22" not in masked and "--executor-memory 4g" in masked


@every_writing
@pytest.mark.parametrize("page", ["```\n{}\n```\n", "Start it so:\n\n```json\n{}\n```\nThen wait."])
def test_an_emr_request_is_found_in_a_fence(page, text):
    assert checked(page.format(text))["executor"] == checked(text)["executor"]
