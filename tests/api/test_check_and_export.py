import io
import json
import tarfile
import zipfile

import pytest
import yaml

from tests.support.objects import manifest, quota


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def multipart(api, path, files):
    """By hand, as Django's client would cut the paths down to their last parts."""
    head = '--x\r\nContent-Disposition: form-data; name="file"; filename="{}"\r\n\r\n'
    body = "".join(f"{head.format(name)}{text}\r\n" for name, text in files.items()) + "--x--\r\n"
    return api.client.generic("POST", f"/api/v1/{path}", body, "multipart/form-data; boundary=x")


def test_a_raw_body_is_one_file(api):
    [result] = api.ok("POST", "check/", manifest())["results"]
    assert result["executor"]["memory_mib"]["total"] == 5734


def test_an_error_gives_422_on_its_line_and_paths_are_kept(api):
    response = multipart(
        api, "check/", {"a/job.yaml": manifest(), "b/job.yaml": manifest(memory="4Gi")}
    )
    assert response.status_code == 422
    assert response.json()["results"][1]["findings"][0]["location"] == {
        "file": "b/job.yaml",
        "line": 19,
    }


def test_an_archive_brings_its_own_policy(api):
    policy = '[budgets]\nmax_pod_memory = "4Gi"\n'
    policy += '[[waivers]]\ncode = "over-budget"\npath = "old"\nreason = "soon gone"'
    files = {
        "repo/sparkgauge.toml": policy,
        "repo/old/a.yaml": manifest(),
        "repo/new/b.yaml": manifest(),
    }
    report = api.send("POST", "check/", zipped(files | {"repo/README.md": "hello"})).json()
    assert {each["location"]["file"]: each["ok"] for each in report["results"]} == {
        "repo/old/a.yaml": True,
        "repo/new/b.yaml": False,
    }
    assert report["skipped"]["unrelated"] == 1


def test_a_snapshot_is_judged_on_the_basis_asked_for(api):
    busy = yaml.safe_dump(quota("analytics", {"pods": "3"}, used={"pods": "2"}))
    statuses = [
        api.upload(f"check/?basis={basis}", {"a": manifest()}, snapshot=busy).status_code
        for basis in ("now", "empty")
    ]
    assert statuses == [422, 200]


def test_the_query_fills_in_what_a_file_does_not_say(api):
    query = "language=python&spark_version=3.4&namespace=etl&var=HEAP=10g"
    [result] = api.ok("POST", f"check/?{query}", "spark.executor.memory ${HEAP}\n")["results"]
    assert (result["job"]["namespace"], result["spark_version"]) == ("etl", "3.4")
    assert result["executor"]["memory_mib"]["overhead"] == 4096


def test_fail_on_lowers_the_bar(api):
    text = manifest(conf="spark.executor.memoryOverhaed: 1g")
    assert [
        api.send("POST", f"check/?fail_on={bar}", text).status_code for bar in ("error", "warning")
    ] == [200, 422]


def test_what_cannot_be_checked_is_refused(api):
    assert api.error("POST", "check/") == (400, "required", "file")
    assert api.error("POST", "check/?basis=later", manifest()) == (400, "invalid", "basis")
    assert api.error("POST", "check/", zipped({"../a.yaml": manifest()})) == (
        400,
        "invalid",
        "file",
    )
    assert (
        api.upload("check/", {"a": manifest()}, snapshots="{}").json()["errors"][0]["field"]
        == "snapshots"
    )
    assert (
        api.upload("check/", {"a": manifest()}, snapshot="{").json()["errors"][0]["field"]
        == "snapshot"
    )


@pytest.mark.parametrize(("count", "status"), [(1000, 200), (1001, 400), (1500, 400)])
def test_a_request_holds_a_thousand_files(api, count, status):
    files = {f"{number}.yaml": "spark.executor.cores: 2" for number in range(count)}
    assert multipart(api, "check/", files).status_code == status


def test_a_tar_archive_is_read_too(api):
    packed, data = io.BytesIO(), manifest().encode()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo("./jobs/a.yaml")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    assert (
        api.ok("POST", "check/", packed.getvalue())["results"][0]["location"]["file"]
        == "jobs/a.yaml"
    )


def test_an_export_is_a_download_that_lists_what_it_lost(api):
    response = api.send(
        "POST", "export/properties/", {"name": "My Job", "app": {"main_file": "local:///a.jar"}}
    )
    assert response["Content-Disposition"] == 'attachment; filename="my-job.conf"'
    assert response["Sparkgauge-Not-Carried"] == "app.main_file"


def test_with_its_source_an_export_changes_only_the_lines_concerned(api):
    body = {"source": manifest(), "changes": {"conf": {"spark.executor.memory": "6g"}}}
    assert api.send("POST", "export/kubeflow/", body).text == manifest(memory="6g")


def test_a_mask_is_never_written_but_the_source_can_fill_it_in(api):
    source = manifest(conf="spark.db.password: hunter2")
    report = api.ok("POST", "check/", source)
    job = report["results"][0]["job"]
    assert "hunter2" not in json.dumps(report)
    refusal = api.send("POST", "export/kubeflow/", job)
    assert refusal.status_code == 422
    assert "spark.db.password" in refusal.json()["findings"][0]["message"]
    assert api.send("POST", "export/kubeflow/", job | {"source": source}).text == source


def test_an_unknown_format_names_the_known_ones(api):
    assert api.error("POST", "export/helm/", {}) == (404, "not-found", "format")
