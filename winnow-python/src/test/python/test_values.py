"""The conversion of values in C, which needs no index."""

import ctypes
import datetime as dt
import enum
import gc
import sys
import tracemalloc
from collections import OrderedDict, namedtuple

import numpy as np
import pytest

from winnow import Point, _values


def there_and_back(value):
    options = _values.Options({"value": [value]})
    address = ctypes.cast(options._as_parameter_, ctypes.c_void_p)
    return _values._unpack(address, _values._convert)["value"][0]


class Colour(str, enum.Enum):
    RED = "red"


USUAL = {
    "single": [None, True, False, 0, -(2**63), 2**63 - 1, 0.1, "", "é\0😀", b"\0\xff", Point(1.5, -2.0)],
    "times": [dt.date(1, 1, 1), dt.datetime(2024, 2, 29, 1, 2, 3, 4), dt.datetime(9999, 1, 1, tzinfo=dt.timezone.utc)],
    "empty": [[], {}],
    "many names": [{f"é{i}": {f"é{i + 1}": i} for i in range(1000)}] * 2,
}


def test_values_come_back_as_they_went():
    assert repr(there_and_back(USUAL)) == repr(USUAL)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ((1, "a"), [1, "a"]),
        (namedtuple("Pair", "a b")(1, 2), [1, 2]),
        (OrderedDict({np.str_("a"): np.float64(0.5)}), {"a": 0.5}),
        ({"first": 1, Colour.RED: Colour.RED}, {"first": 1, "red": "red"}),
        ([np.bool_(True), np.uint8(3), np.float32(19.9), np.array(7), range(2)], [True, 3, 19.9, 7, [0, 1]]),
    ],
)
def test_other_types_go_as_the_usual_ones(given, expected):
    assert repr(there_and_back(given)) == repr(expected)


def holding_itself():
    items = []
    items.append(items)
    return items


REFUSED = [
    (2**63, ValueError),
    ("\ud800", UnicodeEncodeError),
    ({"\ud800": 1}, UnicodeEncodeError),
    ({"a\0b": 1}, ValueError),
    ({1: 1}, TypeError),
    (object(), TypeError),
    (holding_itself(), RecursionError),
]


def refuse_each():
    for value, error in REFUSED:
        with pytest.raises(error):
            there_and_back({"before": "text", "bad": [1, value]})


def test_nothing_is_kept_of_a_conversion_or_a_refusal():
    def convert():
        there_and_back(USUAL | {"many names": None, "vector": np.ones(9, np.float32)})
        refuse_each()

    def measure():
        for _ in range(50):
            convert()
        gc.collect()
        return tracemalloc.get_traced_memory()[0], [sys.getrefcount(value) for value in (USUAL, *USUAL["times"])]

    tracemalloc.start()
    try:
        (before, references), (after, references_after) = measure(), measure()
    finally:
        tracemalloc.stop()
    assert references_after == references
    assert after - before < 1000
