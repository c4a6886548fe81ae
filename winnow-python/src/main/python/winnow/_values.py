"""Converts between Python's values and the `winnow_value_t` of winnow_value.h.

values.c does the usual types, which are None, bool, int, float, str, list, tuple and dict. It asks here about the rest.
"""

import ctypes
import datetime as dt
import numbers
import struct
import uuid
from collections.abc import Mapping, Set
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from winnow._columns import column, is_one
from winnow._library import NATIVE, c_name, free
from winnow._results import Point

(NULL, BOOLEAN, INTEGER, REAL, TIMESTAMP, LOCAL_TIMESTAMP, DATE, STRING, BYTES, POINT, FLAG, RECORD, LIST) = range(13)
(BOOLEANS, INTEGERS, REALS, TIMESTAMPS, LOCAL_TIMESTAMPS, STRINGS, FLOATS) = range(13, 20)

# For each type of time: where its count starts, and the unit in Python's terms and in NumPy's.
_TIMES: dict[int, tuple[Any, dt.timedelta, str]] = {
    TIMESTAMP: (dt.datetime(1970, 1, 1, tzinfo=dt.timezone.utc), dt.timedelta(microseconds=1), "datetime64[us]"),
    LOCAL_TIMESTAMP: (dt.datetime(1970, 1, 1), dt.timedelta(microseconds=1), "datetime64[us]"),
    DATE: (dt.date(1970, 1, 1), dt.timedelta(days=1), "datetime64[D]"),
}

# Calls through PyDLL keep the GIL, and raise the exception that C has set.
_values = ctypes.PyDLL(str(NATIVE / "libwinnow_python.so"))
_pack, _unpack = _values.winnow_python_pack, _values.winnow_python_unpack
_pack.argtypes, _unpack.argtypes = [ctypes.py_object] * 3, [ctypes.c_void_p, ctypes.py_object]
_pack.restype = _unpack.restype = ctypes.py_object


class Options:
    """A record to pass to C, with all the memory that it points to. Fields that are None are left out."""

    __slots__ = ("_as_parameter_", "_held")

    def __init__(self, fields: Mapping[str, object]) -> None:
        self._held: list[object] = []
        given = {name: value for name, value in fields.items() if value is not None}
        self._as_parameter_: bytes = _pack(given, self._held, _describe)


def _describe(value: object) -> object:
    """Returns a usual value to pass in this one's place, or a tuple of its type, its count and its content.

    The content is bytes to point to, or an integer.
    """
    if isinstance(value, np.ndarray):
        return _describe_array(value)
    if isinstance(value, str):
        return STRING, len(text := value.encode()), text
    if isinstance(value, (bytes, bytearray, memoryview)):
        return BYTES, len(content := bytes(value)), content
    if isinstance(value, Point):
        return POINT, 2, struct.pack("=dd", *value)
    if isinstance(value, (tuple, list, range, Set)):
        return list(value)
    if isinstance(value, Mapping):
        return {c_name(name).decode(): item for name, item in value.items()}
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas' missing values
        return None
    if isinstance(value, (dt.date, np.datetime64)):
        return _describe_time(value)
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral) and not isinstance(value, np.timedelta64):
        if not -(2**63) <= int(value) < 2**63:
            raise ValueError(f"{value} does not fit a signed 64-bit integer")
        return int(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, (np.floating, Decimal)):
        # Through its decimal form, so that a float32 of 19.9 equals the 19.9 of a filter.
        return float(str(value))
    if isinstance(value, uuid.UUID):
        return str(value)
    if isinstance(value, ctypes.c_bool):
        return FLAG, 1, ctypes.addressof(value)
    if not is_one(value):  # a pandas Series or an Arrow array, say
        return column(value)
    raise TypeError(f"Winnow cannot take a value of the type {type(value).__name__}: {value!r}")


def _describe_time(time: dt.date | np.datetime64) -> tuple[int, int, int]:
    if isinstance(time, np.datetime64):
        code = DATE if _is_dates(time.dtype) else LOCAL_TIMESTAMP
        return NULL if np.isnat(time) else code, 0, int(time.astype(_TIMES[code][2]).astype("int64"))
    code = DATE if not isinstance(time, dt.datetime) else TIMESTAMP if time.tzinfo else LOCAL_TIMESTAMP
    epoch, unit, _ = _TIMES[code]
    return code, 0, (time - epoch) // unit


def _describe_array(array: NDArray[Any]) -> object:
    if array.ndim == 0:
        item: object = array[()]
        return list(item) if type(item) is tuple else item
    layout = _layout(array)
    if layout is None:
        return [None if item is np.ma.masked else item for item in array]
    code, dtype = layout
    return code, array.size, np.asarray(array, dtype).tobytes()


def _layout(array: NDArray[Any]) -> tuple[int, str] | None:
    """Returns the type and the dtype in which C reads an array whole, or None if it goes item by item."""
    kind, size = array.dtype.kind, array.dtype.itemsize
    if array.ndim > 1 or isinstance(array, np.ma.MaskedArray):
        return None
    if kind == "i" or (kind == "u" and array.max(initial=0) < 2**63):
        return INTEGERS, "int64"
    if kind == "f":
        return {4: (FLOATS, "float32"), 8: (REALS, "float64")}.get(size)
    if kind == "M" and not _is_dates(array.dtype):
        return LOCAL_TIMESTAMPS, "datetime64[us]"
    return (BOOLEANS, "bool") if kind == "b" else None


def _is_dates(dtype: np.dtype[Any]) -> bool:
    return np.datetime_data(dtype)[0] in ("Y", "M", "W", "D")


def take(answer: int) -> Any:
    """Returns an answer as lists, dicts and plain values, and frees it."""
    try:
        return _unpack(answer, _convert)
    finally:
        free(answer)


def _convert(code: int, plain: Any) -> object:
    """Makes a vector of its bytes, a point of its two numbers, and a time of its count of units."""
    if code == FLOATS:
        return np.frombuffer(plain, np.float32)
    if code == POINT:
        return tuple.__new__(Point, plain)
    epoch, unit, dtype = _TIMES[code]
    try:
        return epoch + plain * unit
    except OverflowError:  # past the year 9999
        return np.int64(plain).astype(dtype)
