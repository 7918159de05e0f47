import pytest
import yaml

from tests.checking.helpers import checked
from tests.core.helpers import REFERENCE, assert_has, codes, sized, target_of

CASES = yaml.safe_load((REFERENCE / "cases.yaml").read_text("utf-8"))


def result_of(case):
    objects, basis = case.get("objects"), case.get("basis", "now")
    if "job" in case:
        return sized(case["job"], objects, basis=basis)
    text = case["file"] if isinstance(case["file"], str) else yaml.safe_dump(case["file"])
    return checked(text, target=objects and target_of(objects, basis=basis))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_worked_case(case):
    result = result_of(case)
    assert_has(result, case.get("expect", {}))
    assert set(case.get("findings", ())) <= set(codes(result, with_notes=True))
    assert not (case.get("quiet") and codes(result))
