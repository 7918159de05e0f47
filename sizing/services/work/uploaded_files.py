"""From a request's uploaded files to the files of a check."""

import posixpath
from typing import IO

from msgspec.structs import replace

from sizing.base.values import InvalidInput
from sizing.checking.archive import files_in, is_archive
from sizing.checking.files import File, in_memory
from sizing.checking.policy import FILE_NAME, Policy, parse_policy

# A file's path as it was sent, and its content.
Sent = tuple[str, IO[bytes]]


def files_and_policy(contents: list[tuple[str, bytes]]) -> tuple[list[File], Policy | None]:
    """The policy is the sparkgauge.toml nearest the top, if there is one among the files."""
    files: list[File] = []
    for path, data in contents:
        if not is_archive(data):
            files.append(in_memory(path, data, is_named=len(contents) == 1))
        elif len(contents) == 1:
            files = files_in(data)
        else:
            raise InvalidInput("file", "Send one archive alone, or files that are not archives.")
    policies = [each for each in files if posixpath.basename(each.path) == FILE_NAME]
    if not policies:
        return files, None
    top = min(policies, key=lambda each: each.path.count("/"))
    root = posixpath.dirname(top.path)
    rooted = [
        replace(e, policy_path=e.path.removeprefix(f"{root}/")) for e in files if e not in policies
    ]
    return rooted, parse_policy(top.read())
