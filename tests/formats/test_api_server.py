"""The exports that need no CRD, on a real API server."""

import json

import pytest
import yaml

from sizing.checking.proposing import proposals_for
from sizing.core.job.parsing import parse_job
from sizing.formats.exporting import export
from tests.core.helpers import amount, sized, target_of
from tests.core.objects import job, quota
from tests.formats.helpers import SAMPLES, job_in
from tests.formats.test_gangs import gang_job

STRICT = ("-n", "exports", "--dry-run=server", "--validate=strict", "-o", "json", "-f", "-")
BATCH = {"scopeName": "PriorityClass", "operator": "NotIn", "values": ["system"]}
UNNAMED = {"containers": [{}, {"resources": {"requests": {"cpu": 0.5}}}], "initContainers": [{}]}
UNNAMED["securityContext"] = {"runAsUser": 185, "allowPrivilegeEscalation": False}


@pytest.fixture(scope="module")
def create(control_plane):
    control_plane.kubectl("create", "namespace", "exports")
    control_plane.try_kubectl("create", "serviceaccount", "default", "-n", "exports")
    return lambda text: json.loads(
        control_plane.kubectl("create", "-nexports", *STRICT, stdin=text)
    )


@pytest.mark.parametrize(
    "wanted",
    [
        job_in(SAMPLES["apache.yaml"]),
        job_in(SAMPLES["stackable.yaml"]),
        gang_job("yunikorn"),
        parse_job({"executor": {"template": UNNAMED}}),
    ],
    ids=["apache", "stackable", "placed", "without-names"],
)
def test_a_pod_template_makes_a_valid_pod(create, wanted):
    pod = yaml.safe_load(export(wanted, "executor-template").text)
    pod["spec"]["containers"][0]["image"] = "spark"  # Spark fills this in.
    names = [each["name"] for each in create(json.dumps(pod))["spec"]["containers"]]
    assert (names[0], len(names)) == ("spark-kubernetes-executor", 2)


@pytest.mark.parametrize(
    "objects",
    [
        None,
        [quota({"requests.memory": "1G"}, namespace="exports")],
        [
            quota(
                {"requests.memory": "1G"},
                None,
                "a",
                None,
                scopeSelector={"matchExpressions": [BATCH]},
            )
        ],
    ],
    ids=["new", "raised", "scoped"],
)
def test_the_needed_quota_is_accepted_and_holds_the_job(create, objects):
    wanted = job(namespace="exports")
    answer = proposals_for(parse_job(wanted), objects and target_of(objects), {})
    stored = create(answer.quota)
    assert amount(stored["spec"]["hard"]["requests.memory"]) == 34 * 2**30
    assert sized(wanted, [stored])["fit"]["verdict"] == "fits"
