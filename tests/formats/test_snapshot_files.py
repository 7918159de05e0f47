import json

import pytest
import yaml

from sizing.base.values import InvalidInput
from sizing.formats.snapshot_file import read_snapshot, read_snapshots
from tests.core.helpers import cases
from tests.core.objects import node, quota
from tests.support.objects import pod

OBJECTS = [quota({"requests.cpu": "2500m", "pods": 10}), node("a", 8, "32Gi")]
LIST = {"apiVersion": "v1", "kind": "List", "items": OBJECTS}


@pytest.mark.parametrize(
    "text",
    **cases(
        json_list=json.dumps(LIST, indent=4),
        yaml_list=yaml.safe_dump(LIST),
        documents=yaml.safe_dump_all([*OBJECTS, None, {"kind": "Service"}]),
        bare_array=json.dumps(OBJECTS),
        appended_json="".join(json.dumps(each, indent=4) + "\n" for each in OBJECTS),
        appended_yaml_lists="".join(yaml.safe_dump(LIST | {"items": [each]}) for each in OBJECTS),
        appended_yaml_objects="".join(yaml.safe_dump({"apiVersion": "v1"} | e) for e in OBJECTS),
        appended_to_itself=yaml.safe_dump(LIST) * 2,
        fenced=f"```yaml\n{yaml.safe_dump(LIST)}```\n",
        after_a_prompt=f"$ kubectl get quota,node -o json\n{json.dumps(LIST, indent=4)}\n$ ",
        after_two_prompts="".join(f"$ kubectl get -o yaml\n{yaml.safe_dump(e)}" for e in OBJECTS),
        windows="\ufeff" + json.dumps(LIST, indent=4).replace("\n", "\r\n"),
        flow_yaml=yaml.safe_dump(LIST, default_flow_style=True),
    ),
)
def test_every_way_to_print_the_objects_gives_one_snapshot(text):
    snapshot = read_snapshot(text.encode())
    assert snapshot.namespaces["etl"].quotas[0].hard == {"requests.cpu": 2500, "pods": 10_000}
    assert snapshot.nodes.allocatable["cpu"] == [8000]


@pytest.mark.parametrize(
    ("text", "cause"),
    **cases(
        empty=("# nothing\n", "empty"),
        table=("NAME      AGE   REQUEST\ncompute   3d    pods: 1/10\n", "-o json"),
        table_in_a_transcript=(f"$ a\nNAME  AGE\n$ b\n{yaml.safe_dump(LIST)}", "-o json"),
        other_kinds_only=("kind: Service", "None of its objects"),
        cut_off=(json.dumps(LIST)[:-30], "truncated"),
        bad_amount=(yaml.safe_dump(quota({"memory": "64GB"})), "compute: '64GB'"),
        lost_indentation=("kind: ResourceQuota\nspec:\nhard: {pods: 1}", "no spec.hard"),
        misspelt_field=("kind: LimitRange\nspec: {limit: []}", "no spec.limits"),
        misspelt_kind=("kind: Node\n---\nkind: resourcequota", "Write ResourceQuota"),
        kind_with_a_stop=("kind: Node\n---\nkind: ResourceQuota.", "Write ResourceQuota"),
        plural_kind=("kind: Node\n---\napiVersion: v1\nkind: LimitRanges", "Write LimitRange"),
        swapped_letters=("kind: Namespace\n---\nkind: Noed", "Write Node"),
        misspelt_key=(yaml.safe_dump(quota({"request.memory": "1Gi"})), "is requests.memory"),
        nested_key=(yaml.safe_dump(quota({"requests": {"cpu": 1}})), "such as requests.memory"),
        misspelt_scope=("kind: ResourceQuota\nspec: {scopes: [notBestEffort]}", "NotBestEffort"),
        misspelt_type=("kind: LimitRange\nspec: {limits: [type: container]}", "is Container"),
        misspelt_resource=("kind: LimitRange\nspec: {limits: [{type: Pod, max: {mem: 1}}]}", "mem"),
        repeated_spec=("apiVersion: v1\nkind: Node\nspec: {}\nspec: {a: 1}", "given twice"),
        repeat_in_an_appended_list=(
            yaml.safe_dump(LIST) + "apiVersion: v1\nkind: List\nitems: [{kind: Pod, kind: Node}]",
            "given twice",
        ),
        deep=('{"a":' * 10**5, "recursion"),
    ),
)
def test_what_would_pass_for_a_cluster_without_limits_is_refused(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_snapshot(text.encode())


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_a_pod_that_two_outputs_hold_takes_its_room_once(dump):
    first = dump(LIST | {"items": [*OBJECTS, pod("p", "etl", "a")]}).encode()
    second = dump(LIST | {"items": [pod("p", "etl", "a"), pod("p", "ml", "a")]}).encode()
    apart = read_snapshots([("1", first), ("2", second)], "file")
    assert apart.nodes.free_now["cpu"] == [6000]
    assert read_snapshot(first + b"\n" + second) == apart


def test_of_several_files_the_bad_one_is_named():
    with pytest.raises(InvalidInput, match=r"nodes\.txt: This is kubectl's table"):
        read_snapshots([("a.json", json.dumps(LIST).encode()), ("nodes.txt", b"NAME  AGE")], "file")


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_what_powershell_redirects_to_a_file_is_read(dump):
    assert read_snapshot(dump(LIST).encode("utf-16")) == read_snapshot(dump(LIST).encode())


def test_the_kinds_of_other_groups_are_passed_over():
    others = [
        {"apiVersion": "quota.openshift.io/v1", "kind": "ClusterResourceQuota"},
        {"apiVersion": "longhorn.io/v1beta2", "kind": "Node", "metadata": {"uid": "1"}},
        {"apiVersion": "v1", "kind": "PodTemplate"},
    ]
    whole = json.dumps(LIST | {"items": [*OBJECTS, *others]})
    assert read_snapshot(whole.encode()) == read_snapshot(json.dumps(LIST).encode())
