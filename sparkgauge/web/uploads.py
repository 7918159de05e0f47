"""A request's uploaded files, which keep the paths that they were sent with, as labels only."""

from collections.abc import Iterable
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.http.multipartparser import MultiPartParser

from sizing.base.values import InvalidInput
from sizing.services.work.uploaded_files import Sent

MAX_FILES = 1000
# An uploaded file's name can hold no slash, so its path travels with this in their place.
SLASH_STAND_IN = "\u2215"


def sent_files(uploads: Iterable["UploadedFile[bytes]"]) -> list[Sent]:
    sent = [((each.name or "file").replace(SLASH_STAND_IN, "/"), each.open()) for each in uploads]
    if len(sent) > MAX_FILES:
        raise InvalidInput("file", f"More than {MAX_FILES:,} files. Send one archive.", "too-large")
    return list(sent)


class PathKeeper(FileUploadHandler):
    """Django cuts a file's name down to its last part, but findings are reported by path."""

    def handle_raw_input(
        self, input_data: Any, meta: Any, content_length: int, boundary: Any, encoding: Any = None
    ) -> Any:
        assert self.request
        others = [each for each in self.request.upload_handlers if each is not self]
        return _Parser(meta, input_data, others, encoding).parse()


class _Parser(MultiPartParser):
    def sanitize_file_name(self, file_name: str) -> str:
        path = "".join(filter(str.isprintable, file_name.replace("\\", "/")))
        return path[-250:].replace("/", SLASH_STAND_IN) if path.strip(".") else "file"
