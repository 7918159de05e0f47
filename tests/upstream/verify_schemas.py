"""Holds `schema-violation` against a strict dry run on a real API server, on mutated manifests.

Usage: python -m tests.upstream.verify_schemas SAMPLES_DIR [COUNT]

SAMPLES_DIR is as for verify_exports.
"""

import re
import sys
import tempfile
from collections import Counter
from copy import deepcopy
from pathlib import Path
from random import Random

import yaml
from msgspec.structs import replace

from sizing.base.json_paths import value_at
from sizing.checking.check import check
from sizing.checking.fix import fix
from sizing.formats.snapshot_file import read_definitions
from tests.checking.helpers import files_of, gate_of
from tests.formats.helpers import SAMPLES
from tests.support.control_plane import ControlPlane
from tests.support.programs import wait_for

# As YAML text, so that the two parsers are compared too.
VALUES = (
    *("2", '"2"', "0", "-1", "1.5", "2.0", "1e3", "0x10", "010", "1_000", "99999999999", "3.5.1"),
    *(
        "true",
        '"true"',
        "yes",
        "off",
        "n",
        "null",
        "~",
        '""',
        "4g",
        "2024-01-01",
        "1:30",
        "!!str 7",
    ),
    *("[]", "{}", "[1]", "[a]", "[null]", "{a: 1}", "{a: b}", "{a: null}"),
)
_MARK = "MUTATED-VALUE"


def places(data, path=()):
    children = (
        data.items()
        if isinstance(data, dict)
        else enumerate(data)
        if isinstance(data, list)
        else ()
    )
    for step, child in children:
        yield (*path, step)
        yield from places(child, (*path, step))


def mutated(manifest, random):
    data = deepcopy(manifest)
    wanted = [e for e in places(data) if len(e) > 1 and e[1] not in ("name", "namespace")]
    *holder, last = random.choice(wanted)
    parent, how = value_at(data, holder), random.random()
    if how < 0.1:
        del parent[last]
    elif how < 0.2 and isinstance(parent, dict):
        parent[f"{last}x"] = parent.pop(last)
    elif how < 0.2:
        parent.append(deepcopy(parent[last]))
    else:
        parent[last] = _MARK
    return yaml.safe_dump(data).replace(_MARK, random.choice(VALUES))


def rejections(plane, texts):
    """The names of the texts that a strict dry run refuses. Each object is named for its text."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, f"{name}.yaml").write_text(text)
        options = ("--dry-run=server", "--validate=strict", "-o", "name")
        accepted = plane.try_kubectl("create", *options, "-f", folder).stdout.split()
    return texts.keys() - {each.partition("/")[2] for each in accepted}


def named(manifest, name):
    kept = {k: v for k, v in manifest["metadata"].items() if k in ("labels", "annotations")}
    return manifest | {"metadata": kept | {"name": name}}


def codes_of(text, gate):
    results = check(files_of({"job": text}, is_named=True), gate).results
    return {each.code for result in results for each in result.findings if each.severity == "error"}


def main(samples, count):
    files = [(each.name, each.read_bytes()) for each in sorted((samples / "crds").iterdir())]
    plain = gate_of()
    strict = replace(plain, schemas=read_definitions(files, "crds"))
    texts = [each.read_text() for each in sorted((samples / "manifests").rglob("*.yaml"))]
    texts += [text for text in SAMPLES.values() if "apiVersion" in text]
    documents = [each for text in texts if "{{" not in text for each in yaml.safe_load_all(text)]
    jobs = [each for each in documents if each and re.search("Spark(App|Connect$)", each["kind"])]
    with tempfile.TemporaryDirectory() as folder, ControlPlane(Path(folder)) as plane:
        plane.kubectl("create", "-f", str(samples / "crds"))
        established = ("wait", "--for=condition=Established", "crd", "--all")
        wait_for(lambda: plane.try_kubectl(*established).returncode == 0, "the CRDs")
        cases = {f"s{at}": yaml.safe_dump(named(each, f"s{at}")) for at, each in enumerate(jobs)}
        outdated = rejections(plane, cases)
        sound = [each for at, each in enumerate(jobs) if f"s{at}" not in outdated]
        random = Random(1)
        cases |= {
            f"m{at}": mutated(named(random.choice(sound), f"m{at}"), random) for at in range(count)
        }
        refused = rejections(plane, cases)
        tally, faults, mended = Counter(), [], {}
        for name, text in cases.items():
            for title, gate in (("with the CRD", strict), ("without", plain)):
                codes = codes_of(text, gate)
                said = (
                    "schema-violation"
                    if "schema-violation" in codes
                    else "another error"
                    if codes
                    else "no error"
                )
                tally[title, "refused" if name in refused else "accepted", said] += 1
                is_false = said == "schema-violation" and name not in refused
                if is_false or (gate is strict and name in refused and not codes):
                    faults.append(f"{name}, {title}: {said}\n{text}")
            for fixed in (
                fix(files_of({"job": text}, is_named=True), plain) if name in refused else ()
            ):
                if "schema-violation" not in codes_of(fixed.text, strict):
                    mended[name] = fixed.text
        still = rejections(plane, mended)
    for key, number in sorted(tally.items()):
        print(f"{number:5}  {', '.join(key)}")
    print(f"{len(mended) - len(still)} of {len(mended)} that `fix` mended are then accepted")
    print("\n".join([*faults, *(mended[name] for name in still)]))
    return 1 if faults or still else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int([*sys.argv, 1500][2])) if len(sys.argv) > 1 else __doc__)
