"""Converts between Python's values and the `winnow_value_t` of winnow_value.h."""

import ctypes
import datetime as dt
import numbers
import struct
import uuid
from collections.abc import Collection, Mapping, Sequence, Set
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from winnow._columns import column, is_one
from winnow._library import c_name, free
from winnow._results import Point

(NULL, BOOLEAN, INTEGER, REAL, TIMESTAMP, LOCAL_TIMESTAMP, DATE, STRING, BYTES, POINT, FLAG, RECORD, LIST) = range(13)
(BOOLEANS, INTEGERS, REALS, TIMESTAMPS, LOCAL_TIMESTAMPS, STRINGS, FLOATS) = range(13, 20)

_VALUE = struct.Struct("=QI4xQq")  # name, type, count, and the union
_REAL_VALUE = struct.Struct("=QI4xQd")
_TWO_VALUES = struct.Struct("=" + 2 * "QI4xQq")
_POINT = struct.Struct("=dd")

# For each type of time: where its count starts, and the unit in Python's terms and in NumPy's.
_TIMES: dict[int, tuple[Any, dt.timedelta, str]] = {
    TIMESTAMP: (dt.datetime(1970, 1, 1, tzinfo=dt.timezone.utc), dt.timedelta(microseconds=1), "datetime64[us]"),
    LOCAL_TIMESTAMP: (dt.datetime(1970, 1, 1), dt.timedelta(microseconds=1), "datetime64[us]"),
    DATE: (dt.date(1970, 1, 1), dt.timedelta(days=1), "datetime64[D]"),
}

_pack = _VALUE.pack

# How far into a bytes object its content lies. Adding this to its id is several times as fast as asking each time.
_content_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object)(("PyBytes_AsString", ctypes.pythonapi))
_CONTENT: int = _content_of(_probe := b"probe") - id(_probe)

_FILTER_NAMES = b"where", b"params"
_WHERE, _PARAMS = (id(name) + _CONTENT for name in _FILTER_NAMES)

# A list of this many integers or strings is faster to pass as one array than item by item.
_LONG_LIST = 16


class Options:
    """A record to pass to C, with all the memory that it points to. Fields that are None are left out."""

    __slots__ = ("_as_parameter_", "_held")

    def __init__(self, fields: Mapping[str, object]) -> None:
        self._held: list[object] = []
        items = []
        for name, value in fields.items():
            if value is not None:
                items.append(self._value(self._hold(name.encode()), value))
        self._as_parameter_ = _pack(0, RECORD, len(items), self._hold(b"".join(items)))

    @staticmethod
    def of_filter(where: str, params: Sequence[object]) -> "Options":
        """Returns the record of a filter and its parameters, in a third of the time that a dict of them takes."""
        self = object.__new__(Options)
        text = where.encode()
        self._held = []
        values = self._value(0, params[0]) if len(params) == 1 else b"".join([self._value(0, v) for v in params])
        fields = _TWO_VALUES.pack(
            _WHERE, STRING, len(text), id(text) + _CONTENT, _PARAMS, LIST, len(params), id(values) + _CONTENT
        )
        self._held += text, values, fields
        self._as_parameter_ = _pack(0, RECORD, 2, id(fields) + _CONTENT)
        return self

    def _hold(self, content: bytes) -> int:
        self._held.append(content)
        return id(content) + _CONTENT

    def _record(self, name: int, fields: Mapping[Any, object]) -> bytes:
        items = [self._value(self._hold(c_name(field)), value) for field, value in fields.items()]
        return _pack(name, RECORD, len(items), self._hold(b"".join(items)))

    def _list(self, name: int, values: Collection[Any]) -> bytes:
        if len(values) >= _LONG_LIST:
            types = set(map(type, values))
            if types == {int} and min(values) >= -(2**63) and max(values) < 2**63:
                return _pack(name, INTEGERS, len(values), self._hold(struct.pack(f"={len(values)}q", *values)))
            if types == {str} and (strings := self._strings(name, values)):
                return strings
        items = [self._value(0, value) for value in values]
        return _pack(name, LIST, len(items), self._hold(b"".join(items)))

    def _strings(self, name: int, values: Collection[str]) -> bytes | None:
        """Returns an array of C strings, or None if one has a zero character, at which C would end it."""
        text = ("\0" + "\0".join(values)).encode()
        zeros = np.flatnonzero(np.frombuffer(text, np.uint8) == 0)
        if len(zeros) > len(values):
            return None
        return _pack(name, STRINGS, len(values), self._hold((zeros + (self._hold(text) + 1)).tobytes()))

    def _value(self, name: int, value: object) -> bytes:
        # The usual types come first: these lines are most of what a filtered search costs in Python.
        if type(value) is int:
            if not -(2**63) <= value < 2**63:
                raise ValueError(f"{value} does not fit a signed 64-bit integer")
            return _pack(name, INTEGER, 0, value)
        if isinstance(value, str):
            text = value.encode()
            return _pack(name, STRING, len(text), self._hold(text))
        if type(value) is list:
            return self._list(name, value)
        if isinstance(value, float):
            return _REAL_VALUE.pack(name, REAL, 0, value)
        if value is None:
            return _pack(name, NULL, 0, 0)
        if isinstance(value, np.ndarray):
            return self._array(name, value)
        if isinstance(value, Point):
            return _pack(name, POINT, 2, self._hold(_POINT.pack(*value)))
        if isinstance(value, Mapping):
            return self._record(name, value)
        if isinstance(value, (tuple, list, range, Set)):
            return self._list(name, value)
        return self._rare_value(name, value)

    def _rare_value(self, name: int, value: object) -> bytes:
        if isinstance(value, (bool, np.bool_)):
            return _pack(name, BOOLEAN, 0, int(value))
        if isinstance(value, (bytes, bytearray, memoryview)):
            content = bytes(value)
            return _pack(name, BYTES, len(content), self._hold(content))
        if type(value).__name__ in ("NAType", "NaTType"):  # pandas' missing values
            return self._value(name, None)
        if isinstance(value, dt.date):
            code = DATE if not isinstance(value, dt.datetime) else TIMESTAMP if value.tzinfo else LOCAL_TIMESTAMP
            epoch, unit, _ = _TIMES[code]
            return _pack(name, code, 0, (value - epoch) // unit)
        if isinstance(value, np.datetime64):
            code = DATE if _is_dates(value.dtype) else LOCAL_TIMESTAMP
            return _pack(name, NULL if np.isnat(value) else code, 0, int(value.astype(_TIMES[code][2]).astype("int64")))
        if isinstance(value, numbers.Integral) and not isinstance(value, np.timedelta64):
            return self._value(name, int(value))
        if isinstance(value, (np.floating, Decimal)):
            # Through its decimal form, so that a float32 of 19.9 equals the 19.9 of a filter.
            return self._value(name, float(str(value)))
        if isinstance(value, uuid.UUID):
            return self._value(name, str(value))
        if not is_one(value):  # a pandas Series or an Arrow array, say
            return self._value(name, column(value))
        if isinstance(value, ctypes.c_bool):
            self._held.append(value)
            return _pack(name, FLAG, 1, ctypes.addressof(value))
        raise TypeError(f"Winnow cannot take a value of the type {type(value).__name__}: {value!r}")

    def _array(self, name: int, array: NDArray[Any]) -> bytes:
        if array.ndim == 0:
            return self._value(name, array[()])
        layout = _layout(array)
        if layout is None:
            return self._list(name, [None if item is np.ma.masked else item for item in array])
        code, dtype = layout
        packed = np.ascontiguousarray(array, dtype)
        self._held.append(packed)
        return _pack(name, code, packed.size, packed.ctypes.data)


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


# An answer is one block that starts with its root. Only the part of this view that the answer points to is read.
_Block = ctypes.c_char * 2**48


def take(answer: int) -> Any:
    """Returns an answer as lists, dicts and plain values, and frees it."""
    block: Any = _Block.from_address(answer)
    reals = memoryview(block).cast("B").cast("d")
    names: dict[int, str] = {}

    def name_at(address: int) -> str:
        name = names[address] = ctypes.string_at(address).decode()
        return name

    def read_all(start: int, count: int, are_fields: bool) -> Any:
        # A call for each value would double the time, so the usual types are read in this loop.
        fields, items = {}, []
        value: Any
        for at, code, size, word in _VALUE.iter_unpack(block[start : start + count * _VALUE.size]):
            start += _VALUE.size
            if code == INTEGER:
                value = word
            elif code == STRING:
                value = block[word - answer : word - answer + size].decode()
            elif code == REAL:
                value = reals[start // 8 - 1]  # the value's last word
            elif code in (RECORD, LIST):
                value = read_all(word - answer, size, code == RECORD)
            else:
                value = None if code == NULL else read_other(code, size, word)
            if are_fields:
                fields[names.get(at) or name_at(at)] = value
            else:
                items.append(value)
        return fields if are_fields else items

    def read_other(code: int, count: int, word: int) -> Any:
        start = word - answer
        if code == BYTES:
            return block[start : start + count]
        if code == FLOATS:
            return np.frombuffer(block, np.float32, count, start).copy()
        if code == POINT:
            return Point(*_POINT.unpack_from(block, start))
        if code in _TIMES:
            return _time(code, word)
        return bool(word)

    try:
        return read_all(0, 1, False)[0]
    finally:
        free(answer)


def _time(code: int, count: int) -> object:
    epoch, unit, dtype = _TIMES[code]
    try:
        return epoch + count * unit
    except OverflowError:  # past the year 9999
        return np.int64(count).astype(dtype)
