"""From an address to its store. Each store's library is imported only when it is needed."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from sizing.base.values import InvalidInput
from sizing.logstores.folder import Folder
from sizing.logstores.store import LogStore

# Hadoop's names too, so that spark.eventLog.dir can be given as it is.
_BUCKET_SCHEMES = {
    **dict.fromkeys(("s3", "s3a", "s3n"), "s3"),
    "gs": "gs",
    "az": "az",
    **dict.fromkeys(("abfs", "abfss", "wasb", "wasbs"), "abfss"),
}
_KINDS = "a folder, an s3://, gs://, az:// or abfss:// address, or a History Server's http(s)://"


def is_address(text: str) -> bool:
    return "://" in text or text.startswith("file:/")


def open_store(address: str, history_token: str | None = None) -> LogStore:
    """Contacts nothing. Raises InvalidInput for what is no store's address."""
    if not is_address(address):
        return Folder(Path(address))
    try:
        url = urlsplit(address)
    except ValueError:
        raise InvalidInput(None, f"Expected {_KINDS}.") from None
    scheme = _BUCKET_SCHEMES.get(url.scheme)
    # Azure writes its container where others have a user.
    if url.query or url.password or (url.username and scheme != "abfss"):
        message = "An address holds no credentials and no query. Those come from the environment."
        raise InvalidInput(None, message)
    if url.scheme == "file" and url.netloc in ("", "localhost"):
        return Folder(Path(unquote(url.path)))
    if scheme and url.hostname:
        from sizing.logstores.buckets import Bucket

        return Bucket(scheme, url.netloc.replace(".blob.core.", ".dfs.core."), url.path)
    if url.scheme in ("http", "https") and url.hostname:
        from sizing.logstores.history_server import HistoryServer

        return HistoryServer(f"{url.scheme}://{url.netloc}", url.path, history_token)
    raise InvalidInput(None, f"Expected {_KINDS}.")
