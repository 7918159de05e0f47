"""Telling a shell script, and files in other languages, from YAML and properties."""

import re

from sizing.formats.syntax.yaml.jinja import without_comments

PROGRAM = re.compile(r"spark[23]?-submit|SPARK_SUBMIT")

# Blank lines or a licence above it stop the kernel, but not `bash FILE`.
_SHEBANG = re.compile(r"\ufeff?(?:\s|#(?!!).*+)*+#!\s*+(/.*+|\w*sh\b)")
_DOCKERFILE = re.compile(
    r"\ufeff?(?:\s|#.*+|(?i:ARG) .*+)*+"
    r"(?i:FROM)(?: ++--\S++)*+ ++\S++(?: ++(?i:AS) ++\S++)?+ *+\r?\n"
)
_SHELL_LINE = re.compile(
    r"(?m)^\ufeff?(?:export \w++=|set [-+]\w|(?:if|while) \[|for \w++ in |(?:echo|source|mkdir|cd) "
    r"|(?:sudo )?(?:cat|tee) .{0,200}?<<)"
)
_HERE_DOCUMENT = re.compile(r"<<-? ?['\"]?\w")
_YAML_LINE = re.compile(r"(?m)^\ufeff?(?:\{\s*+\"|\[\s*+\{|(?:- +)?\"?[\w.-]++\"?:(?:\s|$))")


def has_shebang(text: str) -> bool:
    return _SHEBANG.match(text) is not None


def is_script(text: str) -> bool:
    """Whether it is for a shell, be there a job in it or not."""
    if shebang := _SHEBANG.match(text):
        return re.search(r"sh\b", shebang[1]) is not None
    # A here-document may hold YAML, such as a pod template.
    if _YAML_LINE.search(_HERE_DOCUMENT.split(text, 1)[0]) or _DOCKERFILE.match(text):
        return False
    return bool(_SHELL_LINE.search(text) or PROGRAM.search(without_comments(text)))


def is_other_program(text: str) -> bool:
    """A Dockerfile, or a script for another interpreter. Either may quote Spark's settings."""
    return bool(_DOCKERFILE.match(text)) or (has_shebang(text) and not is_script(text))
