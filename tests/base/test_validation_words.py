from datetime import datetime
from typing import Annotated, Literal

import pytest
from msgspec import Meta

from sizing.base.values import InvalidInput, convert


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        (Annotated[int, Meta(le=10080)], 20000, "Expected at most 10,080."),
        (Annotated[int, Meta(ge=-5)], -6, "Expected at least -5."),
        (Annotated[float, Meta(le=1e6)], 1e7, "Expected at most 1,000,000."),
        (Annotated[float, Meta(gt=0)], 0, "Expected more than 0."),
        (Annotated[str, Meta(max_length=8)], "x" * 9, "Expected at most 8 characters."),
        (Annotated[str, Meta(min_length=1)], "", "It may not be empty."),
        (Annotated[str, Meta(pattern="^a")], "b", "The text is not of the right form."),
        (Annotated[list[int], Meta(max_length=1)], [1, 2], "Expected at most 1 item."),
        (Annotated[int, Meta(multiple_of=5)], 6, "Expected a multiple of 5."),
        (tuple[int, int], [1], "Expected a list of 2 items."),
        (int | None, "many", "Expected a whole number."),
        (int, 2.5, "Expected a whole number, not a decimal."),
        (str, None, "Expected text, but it is empty."),
        (str | int | float, [], "Expected a number or text, not a list."),
        (dict[str, str], True, "Expected an object, not true or false."),
        (Literal["now", "empty"], "later", "'later' is not one of the choices."),
        (datetime, "today", "Expected a date and time such as 2026-01-31T02:00:00Z."),
    ],
)
def test_a_bad_value_is_refused_in_plain_words(kind, value, message):
    with pytest.raises(InvalidInput) as raised:
        convert(value, kind, "size")
    error = raised.value
    assert (error.message, error.field, error.code) == (message, "size", "invalid")
