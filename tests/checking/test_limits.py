"""Hostile files, each read in a process with little memory and few seconds of cpu."""

import gzip
import io
import resource
import subprocess
import sys
import zipfile

import pytest

from tests.core.helpers import cases
from tests.formats.helpers import kubeflow, script
from tests.support.programs import ROOT

MEMORY_BYTES = 600 * 2**20
# Only a backstop: every case needs a small part of it, and would need hours without its limit.
CPU_SECONDS = 30
READER = """
import sys
from sizing.checking import archive, check, files
from sizing.base.values import InvalidInput

data = sys.stdin.buffer.read()
try:
    found = archive.files_in(data) if archive.is_archive(data) else [
        files.in_memory("job", data, is_named=True)
    ]
    print(check.check(found, check.Gate()).results[0].findings[0].message)
except InvalidInput as error:
    print(error)
"""


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def aliases():
    levels = (f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, 30))
    return "\n".join(["a0: &a0 x", *levels])


def zip_of(names, chunks):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in names:
            with archive.open(name, "w") as member:
                member.writelines(chunks)
    return buffer.getvalue()


def much_read_template():
    template = f"cat > t.yaml <<E\n#{'x' * 2**19}\nspec: {{}}\nE\n"
    return template + "spark-submit -c spark.kubernetes.driver.podTemplateFile=t.yaml a.py\n" * 900


@pytest.mark.parametrize(
    ("make", "cause"),
    **cases(
        large=(lambda: "#" * (8 * 2**20 + 1), "over 8 MiB"),
        deep_flow=(lambda: "[" * 100 + "]" * 100, "levels deep"),
        deep_block=(lambda: "- " * 10**6, "levels deep"),
        many_values=(lambda: "[" + "a," * 4_000_000 + "]", "1,000,000 values"),
        long_script=(lambda: script("-v " * 10**6), "characters at most"),
        aliases=(aliases, "Aliases expand"),
        alias_of_itself=(lambda: "a: &a [*a]", "no anchor before it"),
        many_jobs=(lambda: f"{kubeflow()}---\n" * 1001, "more than 1,000 jobs"),
        doubling_variable=(lambda: script("", before="A=ab\n" + "A=$A$A\n" * 99), "expand to"),
        nested_commands=(lambda: script("$(a " * 5000 + ")" * 5000), "nests more than"),
        nested_defaults=(lambda: script("${a:-" * 5000 + "}" * 5000), "nests more than"),
        nested_branches=(lambda: script("", before="if a; then\n" * 5000), "nests more than"),
        much_read_template=(much_read_template, "over 8 MiB"),
        zip_that_expands=(lambda: zip_of(["a.yaml"], [bytes(2**20)] * 130), "128 MiB"),
        zip_of_many=(lambda: zip_of(map(str, range(20_001)), []), "20,000 entries"),
        gzip_that_expands=(lambda: gzip.compress(bytes(2**24)) * 100, "128 MiB"),
    ),
)
def test_it_is_refused_by_its_limit(make, cause):
    data = make()
    done = subprocess.run(
        [sys.executable, "-c", READER],
        input=data if isinstance(data, bytes) else data.encode(),
        capture_output=True,
        cwd=ROOT,
        preexec_fn=cap,
        check=False,
    )
    assert cause in done.stdout.decode(), done.stderr.decode()[-500:]
