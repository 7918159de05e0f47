import pytest

from sizing.formats.excerpt import Excerpt, Piece
from sizing.formats.source import Splice, Unreadable

HOST = 'run "a=1 $N\nb=\\"2\\""'


def escape(text):
    return text.replace('"', '\\"')


def excerpt():
    spans = [(5, 9, "a=1 "), (9, 11, "7"), (11, 14, "\nb="), (14, 16, '"'), (16, 17, "2")]
    pieces = [Piece(*each, None if each[2] == "7" else escape) for each in [*spans, (17, 19, '"')]]
    return Excerpt(HOST, pieces)


@pytest.mark.parametrize(
    ("edited", "host"),
    [
        ('a=1 7\nb="2"', HOST),
        ('a=10 7\nb="3"', 'run "a=10 $N\nb=\\"3\\""'),
        ('a=1 7\nb="2" c="4"', 'run "a=1 $N\nb=\\"2\\" c=\\"4\\""'),
        ("a=1 7", 'run "a=1 $N"'),
        ('"a=1 7 x\nb="2"', 'run "\\"a=1 $N x\nb=\\"2\\""'),
    ],
)
def test_an_edit_is_escaped_and_put_in_its_place(edited, host):
    assert excerpt().put_back(edited) == host


def test_a_variable_is_never_overwritten():
    with pytest.raises(Unreadable, match=r"Line 1: .* comes from \$N"):
        excerpt().put_back('a=1 8\nb="2"')


def test_a_mask_reaches_all_but_variables():
    assert excerpt().in_host(Splice(2, 7, "*")) == [Splice(7, 9, "*"), Splice(11, 13)]


def test_lines_are_the_hosts():
    assert [excerpt().host_line(line) for line in (1, 2)] == [1, 2]
