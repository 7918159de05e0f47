"""Writes the guide as Markdown: python -m sizing.core.guide docs/findings"""

import sys
from pathlib import Path

from sizing.core.findings import SEVERITIES, Code
from sizing.core.guide import page_of

_HEADINGS = {"error": "Errors", "warning": "Warnings", "info": "Notes"}
_INTRODUCTION = """\
# Findings

A code never changes its meaning. Errors fail a check; `--fail-on` makes warnings or notes fail it
too. `sparkgauge explain CODE` prints a code's page.

These pages are generated from `sizing/core/guide/*.toml` by
`python -m sizing.core.guide docs/findings`.
"""


def markdown_files() -> dict[str, str]:
    pages = [page_of(code) for code in Code]
    lines = [_INTRODUCTION]
    for severity in SEVERITIES:
        lines += [f"## {_HEADINGS[severity]}", "", "| Code | Meaning |", "|---|---|"]
        lines += [
            f"| [`{page.code}`]({page.code}.md) | {page.title} |"
            for page in pages
            if page.severity == severity
        ]
        lines.append("")
    return {"README.md": "\n".join(lines)} | {f"{p.code}.md": p.as_markdown() for p in pages}


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in markdown_files().items():
        (folder / name).write_text(text, "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
