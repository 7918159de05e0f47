"""Runs one target under atheris: python -m tests.fuzz TARGET [-max_total_time=90]"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["sizing"]):
    from tests.fuzz.targets import TARGETS, seeds_of

if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
    sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
name, corpus = sys.argv[1], tempfile.mkdtemp(prefix="sparkgauge-fuzz-")
for number, seed in enumerate(seeds_of(name)):
    Path(corpus, str(number)).write_bytes(seed)
options = ["-max_total_time=90", "-timeout=20", f"-artifact_prefix={corpus}/", *sys.argv[2:]]
atheris.Setup([sys.argv[0], *options, corpus], TARGETS[name][0])
atheris.Fuzz()
