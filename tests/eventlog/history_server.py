"""Compares executors' peaks with the History Server's, for a folder of logs.

    python -m tests.eventlog.history_server FOLDER

FOLDER/expected/APP_ID.allexecutors.json is the answer to /api/v1/applications/APP_ID/allexecutors.
"""

import json
import sys
from pathlib import Path

from tests.eventlog.support import files_at, summary_of


def our_peaks(run):
    return {name: each.peaks for name, each in run.executors.items()}


def main(folder):
    verdicts = []
    for path in sorted(set(folder.iterdir()) - {folder / "expected"}):
        run = summary_of(files_at(path))
        answer = json.loads((folder / f"expected/{run.app_id}.allexecutors.json").read_text())
        expected = {each["id"]: each.get("peakMemoryMetrics", {}) for each in answer}
        verdicts.append(our_peaks(run) == expected)
        print(f"{'equal' if verdicts[-1] else 'DIFFERENT':<10}{len(expected):>4} ids  {path.name}")
    return bool(verdicts) and all(verdicts)


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1])) else 1)
