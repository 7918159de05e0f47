"""Code that was copied with its surroundings: Markdown, or a terminal's prompts and output.

The surroundings are blanked, so every line number and position still holds in the original.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from sizing.base.patterns import deferred
from sizing.base.values import Value
from sizing.formats import properties
from sizing.formats.source import BOM
from sizing.formats.syntax.languages import EMR_DRIVER, STARTS_JOB, has_shebang, is_script

Kind = Literal["script", "properties", "yaml"]

_FENCE = deferred(r"([ \t]*+)(`{3,}+|~{3,}+)[ \t]*+[\w{}=.,\"' -]*+\s*+")
_PROMPT = deferred(
    r"""(?:\([\w .:/-]++\)\ ?|\[[\d: ]++\]\ (?=\w)){0,3}+ # (venv), [09:30]
    (?: PS(?:\ [^>\n]{1,200}+)?>                          # PS C:\jobs>
      | [A-Za-z]:\\[^>\n]{0,200}+>                        # C:\jobs>
      | (?: \[[^\]\n]{1,200}+\]\ ?[$#%]                   # [ann@edge jobs]$
          | (?:I\ have\ no\ name!|[\w.-]++)@[\w.-]++(?!:\s)[^\n$#%>]{0,200}+[$#%>]
          | [\w.-]++:[^\s$]++\ [\w.-]++\$                 # laptop:jobs ann$
          | [~/][^\s$#%]*+\ ?(?:[$%]|\#(?=\ \S*spark-submit\ ))  # ~/jobs $
          | [\w.-]*+[$%] | (?:ba|z)?sh-[\d.]++\#          # $, edge%, bash-5.1#
          | \u279c\ ++\S++(?:\ git:\(\S+\))?(?:\ \u2717)? # Oh My Zsh
          | [\u276f\u03bb] | \u2514\u2500[$#]
        )(?=\s|$)
    )""",
    re.VERBOSE,
)
# These are a comment and a redirection too, so they count only where they come first.
_BARE_PROMPT = deferred(
    r"\s*+([#>]) ++(?:sudo |env |export |cd |cat |kubectl |\w++=|\S*spark-submit )"
)
_CONTINUATION_PROMPT = deferred(
    r"[ \t]*+(?:(?:d?quote|heredoc|cmdand|pipe)?>>?|More\?|\u2219)(?=\s|$)"
)
_CONTINUED = deferred(r"(?:[\\|]|&&| [`^])\s*+\Z")
_HERE_DOCUMENT = deferred(r"<<-? ?['\"]?([A-Za-z_]\w*)")
# What follows a prompted command is its output, unless it starts like this.
_UNPROMPTED_COMMAND = deferred(r"(?:\s|#.*+)*+(?:--\w|export |[A-Z_]++=|\S*spark-submit )")
_PRINTER_AND_OBJECT = deferred(r"(?:cat|kubectl|oc|helm) [^<\n]++\n(?:apiVersion:|kind:|---|\{)")
_FILE_PRINTER = deferred(r"(?i)\s*+(?:sudo )?(?:cat|type|get-content|gc|less|more|bat|head|tail) ")
_OBJECT_LINE = deferred(r"(?m)^[ \t-]*+\"?(?:apiVersion|kind|executor|driver|conf)\"?:")
# A command that sends an object, in a here-document or as a request's body.
_COMMAND_START = deferred(r"(?:\s|#.*+)*+(?:cat|curl|kubectl|oc|aws|helm) ")
_SETTINGS_START = deferred(r"\s*+(?:[{\[]\s*+[\"{]|\"?(?:sparkConf|spark\.[\w.]++)\"?:)")
_VARIABLE_LINE = deferred(r"(?m)^[ \t]*+(?:export |set |\$env:|\$)?\w++ ?=")


class _Block(Value):
    """Consecutive lines, from the one with index `first`."""

    kind: Kind
    first: int
    lines: list[str]


def code_in(text: str) -> list[str]:
    """The text once for each kind of code in it, with all else blanked; or just the text."""
    if has_shebang(text):
        return [text]
    mark = BOM * text.startswith(BOM)
    lines = text.removeprefix(mark).split("\n")
    fenced = list(_fenced(lines))
    blocks = [each for first, body in fenced for each in _blocks(body, first)]
    if not blocks:  # The code may stand above a closing fence that was copied alone.
        above = lines[: fenced[0][0] - 1] if fenced else _without_stray_fences(lines)
        blocks = list(_blocks(above, 0))
    if [each.lines for each in blocks] == [lines] or not (blocks or fenced):
        return [text]
    kinds = dict.fromkeys(each.kind for each in blocks)
    return [mark + _only(lines, [each for each in blocks if each.kind == kind]) for kind in kinds]


def without_surroundings(text: str) -> str:
    """For a file that can only be YAML or JSON."""
    return next((each for each in code_in(text) if _OBJECT_LINE.search(each)), text)


def _only(lines: list[str], blocks: list[_Block]) -> str:
    kept = [_blank(line) for line in lines]
    for block in blocks:
        kept[block.first : block.first + len(block.lines)] = block.lines
    for block in blocks[1:]:
        if block.kind == "yaml" and len(above := kept[block.first - 1]) >= len("---"):
            kept[block.first - 1] = "---" + above[3:]
    return "\n".join(kept)


def _blank(text: str) -> str:
    return " " * len(text.removesuffix("\r")) + "\r" * text.endswith("\r")


def _fenced(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """A fence inside a manifest's annotation or a script's here-document is not Markdown's."""
    first, opening = 0, ""
    for index, line in enumerate(lines):
        fence = _FENCE.fullmatch(line)
        if not opening and (_OBJECT_LINE.match(line) or _HERE_DOCUMENT.search(line)):
            return
        if fence and not opening:
            first, opening = index + 1, fence[2]
        elif fence and fence[2].startswith(opening):
            yield first, lines[first:index]
            opening = ""
    if opening:
        yield first, lines[first:]


def _without_stray_fences(lines: list[str]) -> list[str]:
    return [_blank(line) if line.rstrip() == "```" else line for line in lines]


def _blocks(lines: list[str], first: int) -> Iterator[_Block]:
    """Commands, and those of their outputs that are code. Without a prompt, it is all one block."""
    prompts = _prompt_ends(lines)
    index, command = 0, "cat "
    while index < len(lines):
        if index in prompts:
            typed = list(_typed(lines, index, prompts[index]))
            yield _Block("script", first + index, typed)
            index, command = index + len(typed), typed[0]
            continue
        end = next((at for at in range(index, len(lines)) if at in prompts), len(lines))
        output = lines[index:end]
        kind = _kind_of("\n".join(output))
        if index and _UNPROMPTED_COMMAND.match("\n".join(output)):
            yield _Block("script", first + index, _unprompted(output))
        elif kind == "yaml" or (kind and _FILE_PRINTER.match(command)):
            yield _Block(kind, first + index, _unprompted(output) if kind == "script" else output)
        index = end


def _prompt_ends(lines: list[str]) -> dict[int, int]:
    """By the index of each line that starts with a prompt, where that prompt ends."""
    top = next((line for line in lines if line.strip()), "")
    margin, bare = len(top) - len(top.lstrip()), _BARE_PROMPT.match(top)
    sign = f"{bare[1]} " if bare and (bare[1] == ">" or _is_roots_prompt(lines)) else None
    # The command above a manifest is often copied without its prompt.
    ends = {0: 0} if _PRINTER_AND_OBJECT.match("\n".join(lines[:2])) else {}
    for index, line in enumerate(lines):
        if prompt := _PROMPT.match(line, margin if line[:margin].isspace() else 0):
            ends[index] = prompt.end()
        elif sign and line.startswith(sign, margin):
            ends[index] = margin + 1
        elif not ends and "<<" in line and _HERE_DOCUMENT.search(line):
            break  # A script, whose help text may show a prompt.
    return ends


def _is_roots_prompt(lines: list[str]) -> bool:
    """A `#` is a comment if the file says something without it, or if a command's rest has one."""
    rest = "\n".join(line for line in lines if not line.lstrip().startswith("#"))
    is_commented_out = any(
        _CONTINUED.search(line) and following.lstrip().startswith("#")
        for line, following in pairwise(lines)
    )
    return not is_commented_out and _kind_of(rest) is None


def _typed(lines: list[str], index: int, prompt_end: int) -> Iterator[str]:
    """A command's lines without their prompts."""
    line = " " * prompt_end + lines[index][prompt_end:]
    yield line
    delimiter, is_prompted = None, None
    for at in range(index + 1, len(lines)):
        if not delimiter and (document := _HERE_DOCUMENT.search(line)):
            delimiter = document[1]
        has_prompt = _CONTINUATION_PROMPT.match(lines[at]) is not None
        if not (delimiter or has_prompt or _CONTINUED.search(line)):
            return
        if is_prompted is None:
            is_prompted = has_prompt
        yield (line := _without_continuation_prompt(lines[at]) if is_prompted else lines[at])
        if line.strip() == delimiter:
            return


def _unprompted(lines: list[str]) -> list[str]:
    """For a command whose first prompt was left behind: nobody redirects to `--master`."""
    prompts = [_CONTINUATION_PROMPT.match(line) for line in lines]
    if not any(each and each.string[each.end() :].lstrip().startswith("--") for each in prompts):
        return lines
    return [_without_continuation_prompt(line) for line in lines]


def _without_continuation_prompt(line: str) -> str:
    prompt = _CONTINUATION_PROMPT.match(line)
    return " " * prompt.end() + line[prompt.end() :] if prompt else line


def _kind_of(text: str) -> Kind | None:
    if is_script(text) and STARTS_JOB.search(text):
        return "script"
    if properties.is_properties(text):
        return "properties"
    is_object = _OBJECT_LINE.search(text) or EMR_DRIVER.search(text)
    if _SETTINGS_START.match(text) or (is_object and not _COMMAND_START.match(text)):
        return "yaml"
    return "script" if _VARIABLE_LINE.search(text) else None
