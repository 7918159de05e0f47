import pytest

from sizing.base.secrets import MASK
from sizing.core.size import size
from tests.formats.helpers import job_in

COMMAND = "spark-submit --conf spark.a.login=me/$DB_PASS a.py $DB_PASS\n"


@pytest.mark.parametrize(
    ("text", "variables"),
    [(f"DB_PASS=hunter2\n{COMMAND}", {}), (COMMAND, {"DB_PASS": "hunter2"})],
)
def test_a_secret_variable_is_masked_under_whatever_name_it_fills(text, variables):
    result = size(job_in(text, variables=variables))
    assert (result.conf["spark.a.login"], result.job.app.arguments) == (MASK, (MASK,))
    assert "hunter2" not in repr(result)
