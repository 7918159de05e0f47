"""Which of a file's functions are worth following when nothing calls them."""

import ast
from bisect import bisect_right

from sizing.base.patterns import deferred
from sizing.formats.syntax.python.code import Code

_JOB_WORDS = deferred(
    r"Spark|spark(?:\.[a-z]++\.[a-z]++[\w.]*+[\"'=]|[23]?-submit)|Operator|builder|executor|k8s"
    r"|[jJ]ob_?[dD]river|start[-_]job[-_]run"
)
_WORD = deferred(r"\w++")
# How many names away from a job's words a function may be.
_MAX_STEPS = 6

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Relevance:
    """A statement bears on a job if it has a job's words, or a name that such a one defines."""

    def __init__(self, code: Code) -> None:
        self._code = code
        texts = {each: code.text[code.start(each) : code.end(each)] for each in code.tree.body}
        self._bearing: set[ast.stmt] = set()
        names: set[str] = set()
        for _ in range(_MAX_STEPS):
            found = [e for e, text in texts.items() if e not in self._bearing and _has(names, text)]
            self._bearing.update(found)
            if not (names := {name for each in found for name in _defined_by(each)}):
                break

    def bears_on_job(self, function: ast.stmt) -> bool:
        """One inside a class or a function goes with that, as it may share its variables."""
        body = self._code.tree.body
        return body[bisect_right(body, function.lineno, key=_line_of) - 1] in self._bearing


def _has(names: set[str], text: str) -> bool:
    """Whether it has one of the names or, before any is known, a job's words."""
    if not names:
        return bool(_JOB_WORDS.search(text))
    is_worth_cutting = len(names) > 20 or any(name in text for name in names)
    return is_worth_cutting and not names.isdisjoint(_WORD.findall(text))


def _line_of(statement: ast.stmt) -> int:
    return statement.lineno


def _defined_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, _DEFINITIONS):
        return [statement.name]
    # An assignment to `conf[key]` or a call of `conf.set` defines it as well.
    return [
        each.id if isinstance(each, ast.Name) else each.asname or each.name
        for each in ast.walk(statement)
        if isinstance(each, ast.alias) or (isinstance(each, ast.Name) and each.id != "spark")
    ]
