import io
import tarfile
import zipfile

import pytest

from sizing.base.values import InvalidInput
from sizing.checking.archive import files_in, is_archive


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files):
    """None makes a link that points out of the archive."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            if data is None:
                member.type, member.linkname = tarfile.SYMTYPE, "../outside.yaml"
            member.size = len(data or b"")
            archive.addfile(member, io.BytesIO(data or b""))
    return buffer.getvalue()


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_paths_are_kept_and_hidden_folders_left_out(pack):
    data = pack({"./jobs/a.yaml": b"a", "win\\b.yaml": b"b", ".git/c": b"", "__MACOSX/._a": b""})
    assert is_archive(data)
    assert {f.path: f.read() for f in files_in(data)} == {"jobs/a.yaml": b"a", "win/b.yaml": b"b"}


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("name", ["../a.yaml", "/a.yaml", "jobs/../../a.yaml", "..\\a.yaml"])
def test_a_path_that_climbs_out_is_refused(pack, name):
    with pytest.raises(InvalidInput, match="outside its folder"):
        files_in(pack({name: b"a"}))


def test_an_entry_with_no_name_hides_no_other():
    data = zipped({zipfile.ZipInfo(""): b"a", "b.yaml": b"b"})
    assert files_in(data)[-1].read() == b"b"


def test_a_link_is_not_followed():
    assert files_in(tarred({"a.yaml": None})) == []


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
def test_an_archive_that_is_cut_off_is_refused_and_not_half_checked(pack, share):
    data = pack({f"job-{number}.yaml": str(number**40).encode() for number in range(200)})
    with pytest.raises(InvalidInput, match="cannot be read"):
        files_in(data[: int(len(data) * share)])
