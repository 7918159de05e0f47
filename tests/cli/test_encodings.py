"""Files in the encodings that Windows and older editors save."""

import json

import pytest

from sizing.formats.source import BOM, decode
from tests.checking.helpers import checked_folder
from tests.core.helpers import finding
from tests.formats.helpers import kubeflow, script

ENCODINGS = {
    "utf-8": "# Größe € 日本\n",
    "utf-8 with a mark": f"{BOM}# Größe\n",
    "utf-16-le": f"{BOM}# Größe 🚀\r\n",
    "utf-16-be": f"{BOM}# Größe\n",
    "cp1252": "# “Größe” in €\n",
    "latin-1": "# Größe \xa0\n",
}
JOBS = {
    "job.yaml": kubeflow("executor:", "  memory: 1.5g # früher 1g"),
    "job.conf": "spark.executor.memory 1.5g\n# früher 1g\n",
    "job.sh": script("--executor-memory 1.5g", "a.py # früher 1g").removeprefix("#!/bin/bash\n"),
}


def saved(text, encoding):
    return (ENCODINGS[encoding] + text).encode(encoding.split()[0])


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_letter_is_read(encoding):
    assert decode(saved("é", encoding)) == ENCODINGS[encoding] + "é"


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("name", JOBS)
def test_a_fix_keeps_every_other_byte(folder, name, encoding):
    file = folder.write(name, saved(JOBS[name], encoding))
    assert folder.run("fix", name).exit_code == 0
    assert file.read_bytes() == saved(JOBS[name].replace("1.5g", "1536m"), encoding)


@pytest.mark.parametrize("encoding", ["utf-16-le", "latin-1"])
def test_an_export_of_the_source_keeps_its_encoding_and_a_conversion_is_utf_8(folder, encoding):
    text = "spark.app.name größe\nspark.executor.memory 2g\n"
    given = {"stdin": saved(text, encoding)}
    edit = folder.run("export", "-", "--set", "spark.executor.memory=3g", **given)
    assert edit.stdout_bytes == saved(text.replace("2g", "3g"), encoding)
    conversion = folder.run("export", "-", "--to", "json", **given)
    assert json.loads(conversion.stdout_bytes.decode())["name"] == "größe"


def test_a_letter_that_the_encoding_lacks_leaves_the_file_alone(folder):
    before = saved("spark.executor.memory 2g\n", "latin-1")
    file = folder.write("job.conf", before)
    outcome = folder.run("export", "job.conf", "--set", "name=日本", "--out", "job.conf")
    assert (outcome.exit_code, file.read_bytes()) == (2, before)
    assert "Save it as UTF-8" in outcome.stderr


def test_named_files_and_the_policy_are_decoded_like_jobs(folder):
    options = "--properties-file a.conf -c spark.kubernetes.executor.podTemplateFile=pod.yaml"
    folder.write("run.sh", script(options))
    folder.write("a.conf", saved("spark.executor.memory 2g\n", "utf-16-be"))
    sidecar = "spec: {containers: [{}, {name: l, resources: {limits: {memory: 5Mi}}}]}"
    folder.write("pod.yaml", saved(sidecar, "cp1252"))
    folder.write("sparkgauge.toml", saved('[defaults]\nnamespace = "etl"\n', "utf-16-le"))
    [result] = json.loads(folder.run("check", ".", "--output", "json").stdout)["results"]
    assert result["executor"]["pod"]["requests"]["memory"] == f"{2867 + 5}Mi"
    assert result["job"]["namespace"] == "etl"


@pytest.mark.parametrize(
    "data",
    [kubeflow().encode("utf-16-le"), kubeflow().encode("utf-16") + b"\x00\xd8"],
    ids=["no mark", "half a character"],
)
def test_broken_utf_16_is_named_even_in_a_folder(data):
    [result] = checked_folder({"job.yaml": data})["results"]
    assert "UTF-16" in finding(result, "unreadable-file")["message"]
