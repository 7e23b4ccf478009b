"""Arrays, tensors, buffers and lists of numbers, as the floats that the library takes.

They are always copied, so a source that fills one buffer again and again gives the right result.
"""

import struct
import sys
from array import array
from numbers import Number
from typing import Any, NamedTuple

from ._native import DataError


class Matrix(NamedTuple):
    values: bytes  # [rows, columns] float32
    rows: int
    columns: int


_Floats = tuple[bytes, tuple[int, ...]]  # with their shape


def is_frame(data: object) -> bool:
    return "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame)


def _from_numpy(value: Any) -> _Floats | None:
    import numpy  # whatever has __array__ needs it too

    if hasattr(value, "detach"):  # a tensor, which may need gradients or be of a type that NumPy lacks
        value = (value.detach().float() if value.is_floating_point() else value).numpy()
    elif is_frame(value) and all(dtype.kind in "fiub" for dtype in value.dtypes):
        value = value.to_numpy(float, na_value=numpy.nan)
    found = numpy.asanyarray(value)
    if found.dtype.kind == "c":
        raise TypeError("features cannot be complex; give the real and imaginary parts as columns")
    if found.dtype.kind not in "fiub":
        return None
    if found.dtype != numpy.float32:
        with numpy.errstate(over="ignore"):  # the library refuses the infinity, and tells where it is
            found = found.astype(numpy.float32)
    if isinstance(found, numpy.ma.MaskedArray):
        found = numpy.where(found.mask, numpy.float32("nan"), found.data)
    return found.tobytes(), found.shape


def _from_array(value: Any) -> _Floats | None:
    """None unless it is an array of numbers."""
    if hasattr(value, "__array__"):
        return _from_numpy(value)
    if isinstance(value, str | bytes | list | tuple):
        return None
    try:
        view = memoryview(value)
    except TypeError:
        return None
    values = view.tobytes()
    if view.format != "f":
        values = array("f", (number for (number,) in struct.iter_unpack(view.format, values))).tobytes()
    return values, view.shape or ()


def _is_number(value: Any) -> bool:
    return isinstance(value, Number) or value is None or getattr(value, "ndim", None) == 0


def _from_list(value: Any, place: str) -> _Floats | None:
    if hasattr(value, "dtype") and value.dtype == object:
        value = list(value)
    if not (isinstance(value, list | tuple) and value and _is_number(value[0])) or isinstance(value[0], str):
        return None
    numbers = array("f")
    for column, item in enumerate(value, 1):
        try:
            numbers.append(item)
        except (TypeError, OverflowError):
            raise DataError(
                f"{place}column {column} (counted from 1) is {item!r:.40}; give it a number"
            ) from None
    return numbers.tobytes(), (len(numbers),)


def vector_of(value: Any, place: str) -> bytes | None:
    """The numbers of one step, or None if it is something else. `place` starts a message."""
    found = _from_array(value) or _from_list(value, place)
    if found and found[1][:-1] not in ((), (1,)):
        raise DataError(f"{place}a step has the shape {found[1]}; give it one row of numbers")
    return found[0] if found else None


def _stack(rows: Any, place: str) -> Matrix | None:
    first = vector_of(rows[0], f"{place}: row 1, ")
    if first is None:
        return None
    vectors, columns = [first], len(first) // 4
    for number, row in enumerate(rows[1:], 2):
        vectors.append(vector_of(row, f"{place}: row {number}, ") or b"")
        if len(vectors[-1]) != len(first):
            raise DataError(
                f"{place}: row {number} (counted from 1) has {len(vectors[-1]) // 4} numbers, and the first "
                f"has {columns}; give every row as many"
            )
    return Matrix(b"".join(vectors), len(vectors), columns)


def matrix_of(value: Any, place: str) -> Matrix | None:
    """None unless the steps are rows of numbers."""
    found = _from_array(value)
    if found is None:
        rows = list(value) if hasattr(value, "dtype") and value.dtype == object else value
        return _stack(rows, place) if isinstance(rows, list | tuple) and rows else None
    values, shape = found
    if len(shape) != 2 and shape != (0,):
        raise DataError(
            f"{place}: the features have the shape {shape}; give each sequence as [steps, features], "
            "with reshape(-1, 1) for one number a step"
        )
    return Matrix(values, *shape) if len(shape) == 2 else None
