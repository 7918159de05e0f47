"""One word of a script: its quotes removed, and its variables expanded where they are known."""

import re
from bisect import bisect_right

from sizing.core.placeholders import fill
from sizing.formats.shell.variables import Variables, Word
from sizing.formats.source import Unreadable
from sizing.formats.yamltext.jinja import EXPRESSION as _JINJA

_PIECE = re.compile(
    rf"(?P<jinja>{_JINJA})|'(?P<single>[^']*)'|\$'(?P<ansi>(?:[^'\\]|\\.)*)'|(?P<double>\")"
    r"|(?P<joined>\\\r?\n)|\\(?P<escaped>.)|(?P<expansion>[$`])"
    r"|(?P<plain>[^ \t\r\n;&|()<>'\"\\$`{]+|\{)",
    re.DOTALL,
)
_QUOTED_PIECE = re.compile(
    rf"(?P<jinja>{_JINJA})|(?P<joined>\\\r?\n)|\\(?P<escaped>[$`\"\\])|(?P<expansion>[$`])"
    r"|(?P<plain>[^\"\\$`{]+|[\\{])"
)
_SIMPLE_EXPANSION = re.compile(r"\$(?:[A-Za-z_]\w*|[0-9@*#?!$-])|`[^`]*`")
_ARRAY = re.compile(r"(\"?)\$\{(\w+)\[@\]\}\1(?![^\s;&|)])")
_BRACKET_OR_QUOTE = re.compile(r"\\.|'[^'\n]*'|[(){}]", re.DOTALL)
_ANSI_ESCAPE = re.compile(r"\\(?:x([0-9A-Fa-f]{1,2})|([0-7]{1,3})|(.))", re.DOTALL)
_ANSI_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}


class WordReader:
    def __init__(self, text: str, variables: Variables) -> None:
        self.text = text
        self.position = 0
        self.variables = variables
        # The insides of $(...), which are commands too.
        self.substitutions: list[tuple[int, int]] = []
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def line_at(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    def read(self, *, splits: bool = True) -> list[Word]:
        """Several words, or none, where an unquoted variable holds blanks or nothing."""
        start, line = self.position, self.line_at(self.position)
        array = _ARRAY.match(self.text, start)
        if array and (words := self.variables.array(array[2])) is not None:
            self.position = array.end()
            return words
        fields: list[list[str]] = [[]]
        while match := _PIECE.match(self.text, self.position):
            if match.lastgroup != "expansion":
                self.position = match.end()
                fields[-1] += self._double_quoted() if match["double"] else self._literal(match)
            elif (value := self._expansion())[1] and splits:
                first, *others = re.split(r"[ \t\r\n]+", value[0])
                fields[-1] += [first] if first else []
                fields += [[each] if each else [] for each in others]
            else:
                fields[-1].append(value[0])
        if self.text.startswith("'", self.position):
            raise self._unclosed("'", self.position)
        self.position = max(self.position, start + 1)  # past a backslash that ends the file
        texts = ["".join(field) for field in fields if field]
        span = (start, self.position) if len(texts) == 1 else None
        written = self.text[start : self.position].strip('"')
        return [Word(each, line, span, each == written and _is_open(each)) for each in texts]

    def _literal(self, match: re.Match[str]) -> list[str]:
        kind = match.lastgroup or ""
        if kind == "joined":
            return []
        if kind == "ansi":
            return [_ANSI_ESCAPE.sub(_ansi_character, match[kind])]
        if kind in ("jinja", "single"):
            return [re.sub(_JINJA, lambda tag: fill(tag[0], self.variables.given), match[kind])]
        return [match[kind]]

    def _double_quoted(self) -> list[str]:
        opening, pieces = self.position - 1, [""]
        while match := _QUOTED_PIECE.match(self.text, self.position):
            if match.lastgroup == "expansion":
                pieces.append(self._expansion()[0])
            else:
                self.position = match.end()
                pieces += self._literal(match)
        if self.position == len(self.text):
            raise self._unclosed('"', opening)
        self.position += 1
        return pieces

    def _expansion(self) -> tuple[str, bool]:
        """Its value and True or, where that is not known, its own text and False."""
        start = self.position
        if self.text.startswith(("${", "$("), start):
            self.position = self._past_brackets(start + 1)
            if self.text[start + 1] == "(" and self.text[start + 2] != "(":
                self.substitutions.append((start + 2, self.position - 1))
        else:
            simple = _SIMPLE_EXPANSION.match(self.text, start)
            self.position = simple.end() if simple else start + 1
        written = self.text[start : self.position]
        value = self.variables.expand(written)
        return (written, False) if value is None else (value, True)

    def _past_brackets(self, opening: int) -> int:
        bracket, depth = self.text[opening], 0
        for match in _BRACKET_OR_QUOTE.finditer(self.text, opening):
            depth += (match[0] == bracket) - (match[0] == {"(": ")", "{": "}"}[bracket])
            if depth == 0:
                return match.end()
        raise self._unclosed(f"${bracket}", opening)

    def _unclosed(self, mark: str, position: int) -> Unreadable:
        return Unreadable(f"The {mark} here is never closed.", "Close it.", self.line_at(position))


def _is_open(text: str) -> bool:
    return re.fullmatch(rf"\$[\w@*]+|\$[{{(].*[)}}]|`.*`|{_JINJA}", text, re.DOTALL) is not None


def _ansi_character(match: re.Match[str]) -> str:
    if match[3]:
        return _ANSI_LETTERS.get(match[3], match[0])
    return chr(int(match[1], 16) if match[1] else int(match[2], 8))
