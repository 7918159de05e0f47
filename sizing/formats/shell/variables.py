"""What is known of a script's variables at the point where it is being read."""

import re
from collections.abc import Mapping

from sizing.core.values import MAX_DEPTH, Value
from sizing.formats.source import MAX_FILE_BYTES, Unreadable

_EXPANSION = re.compile(r"\$(?:(\w+)|\{(\w+)(?:(:?)([-=?+])(.*))?\})", re.DOTALL)


# Variables, each with the number of the assignment that it held, or 0.
Uses = dict[str, int]


class Word(Value, frozen=True):
    """`span` is None for one of several words that a variable expanded to."""

    text: str
    line: int
    span: tuple[int, int] | None
    # Whether it is nothing but an expansion whose value is not known.
    is_unknown: bool = False
    uses: Uses = {}


def too_deep(line: int | None) -> Unreadable:
    return Unreadable(f"The script nests more than {MAX_DEPTH} deep.", "Simplify it.", line)


class Variables:
    """`given` stands for the environment, and for whatever the script decides at run time."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self.given = given
        self._values: dict[str, str | list[Word]] = {}
        # For each open if, case or loop: the earlier value of what it has assigned.
        self._branches: list[dict[str, str | list[Word] | None]] = []
        self._undecided: set[str] = set()
        self._expanded_chars = 0
        self.assignments = 0
        self.assigned_at: Uses = {}
        # Up to this assignment, a sourced file or a function's caller may have changed a value.
        self.open_until = -1
        self._made_from: dict[str, Uses] = {}
        self._uses: Uses = {}

    def take_uses(self) -> Uses:
        """What was expanded since the last call, and what those values were made from."""
        uses, self._uses = self._uses, {}
        return uses

    def assign(self, name: str, value: str | list[Word], *, appends: bool = False) -> None:
        earlier = self._values.get(name)
        if self._branches:
            self._branches[-1].setdefault(name, earlier)
        if appends and isinstance(value, list):
            value = [*(self.array(name) or ()), *value]
        elif appends and isinstance(value, str):
            before = self.expand(f"${{{name}}}")
            value = (f"${{{name}}}" if before is None else before) + value
        self._values[name] = value
        self._undecided.discard(name)
        self.assignments += 1
        self.assigned_at[name], self._made_from[name] = self.assignments, dict(self._uses)

    def enter_branch(self) -> None:
        if len(self._branches) > MAX_DEPTH:
            raise too_deep(None)
        self._branches.append({})

    def leave_branch(self, line: int) -> None:
        """Nobody knows whether the branch ran, so what it assigned is unknown."""
        for name, earlier in (self._branches.pop() if self._branches else {}).items():
            if self._branches:
                self._branches[-1].setdefault(name, earlier)
            if isinstance(self._values.pop(name, None), list):
                certain = earlier if isinstance(earlier, list) else []
                self._values[name] = [*certain, Word(f"${{{name}[@]}}", line, None, True)]
            self._undecided.add(name)

    def array(self, name: str) -> list[Word] | None:
        if not isinstance(words := self._values.get(name), list):
            return None
        self._spend(sum(len(word.text) + 16 for word in words))
        self._note_use(name)
        return words

    def expand(self, expansion: str, depth: int = 0) -> str | None:
        """None where the value is not known."""
        if depth > MAX_DEPTH:
            raise too_deep(None)
        if not (match := _EXPANSION.fullmatch(expansion)):
            return None
        name, operator, operand = match[1] or match[2], match[4], match[5]
        value = self._values.get(name, self.given.get(name))
        if name in self.given and self.assigned_at.get(name, 0) <= self.open_until:
            value = self.given[name]
        else:
            self._note_use(name)
        if isinstance(value, list) or (value is None and name in self._undecided):
            return None
        is_set = bool(value) if match[3] else value is not None
        if operator in ("-", "=") and not is_set:
            operand = operand.strip("\"'")
            value = self.expand(operand, depth + 1) if operand.startswith("$") else operand
            if operator == "=" and value is not None:
                self.assign(name, value)
        elif operator == "+":
            return None
        self._spend(len(value or ""))
        return value

    def _note_use(self, name: str) -> None:
        made_from = self._made_from.get(name, {})
        self._spend(len(made_from))
        self._uses |= {name: self.assigned_at.get(name, 0)} | made_from

    def _spend(self, chars: int) -> None:
        self._expanded_chars += chars
        if self._expanded_chars > MAX_FILE_BYTES:
            message = f"Its variables expand to more than {MAX_FILE_BYTES >> 20} MiB."
            raise Unreadable(message, "Simplify the script.")
