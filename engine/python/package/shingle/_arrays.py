"""Turns what users give into the arrays that the native module reads."""

import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._types import Floats, Wholes

Sides = tuple[int, ...]


def floats(name: str, value: object, shape: Sides) -> Floats:
    """Numbers of any type and stride, as contiguous floats of this shape."""
    array = _array(name, value, "fiub", "numbers")
    # An empty list has no second axis to match.
    if array.shape != shape:
        array = array.reshape(shape) if array.size == 0 and 0 in shape else _spread(name, array, shape)
    # What is too large for a float becomes infinite, and the engine then names it.
    with np.errstate(over="ignore"):
        return np.require(array, np.float32, ["C", "A"])


def vectors(name: str, value: object, shape: Sides) -> Floats:
    """As `floats`, where the last axis must be given in full."""
    array = _array(name, value, "fiub", "numbers")
    if array.size and array.shape[-1:] != (2,):
        raise ValueError(f"{name} must be vectors of two numbers, but has the shape {array.shape}")
    return floats(name, array, shape)


def ids(name: str, value: object, shape: Sides) -> Wholes:
    """The numbers of handles."""
    array = _array(name, value, "iu", "whole numbers")
    if array.shape != shape:
        raise ValueError(f"{name} must have one axis, but has the shape {array.shape}")
    return np.require(array, np.uint64, ["C", "A"])


def objects(name: str, value: object, shape: Sides) -> list[object]:
    """Any values, as a flat list of Python's own."""
    return list(_spread(name, np.asarray(value, dtype=object), shape).flat)


def ray_count(origins: object, directions: object) -> int:
    """The length of the rays' axis, which either argument may leave out."""
    arrays = [
        _array("origins", origins, "fiub", "numbers"),
        _array("directions", directions, "fiub", "numbers"),
    ]
    counts = [array.shape[-2] if array.ndim > 1 else min(array.size, 1) for array in arrays]
    return int(next((count for count in counts if count != 1), 1))


def copy_into(out: object, result: NDArray[Any]) -> None:
    """Fills an array that has the result's shape, and a type that holds its values."""
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, but is {reprlib.repr(out)}")
    if out.shape != result.shape:
        raise ValueError(f"out must have the shape {result.shape}, but has {out.shape}")
    if (
        out.dtype.kind in "iu"
        and result.dtype.kind == "u"
        and result.max(initial=0) > np.iinfo(out.dtype).max
    ):
        raise ValueError(f"out is of {out.dtype}, which cannot hold {result.max()}")
    np.copyto(out, result)


def _array(name: str, value: object, kinds: str, expected: str) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must have rows of one length, but is {reprlib.repr(value)}") from error
    if array.dtype.kind not in kinds and array.size:
        raise TypeError(f"{name} must be {expected}, but is {reprlib.repr(value)}")
    return array


def _spread(name: str, array: NDArray[Any], shape: Sides) -> NDArray[Any]:
    try:
        return np.broadcast_to(array, shape)
    except ValueError:
        raise ValueError(f"{name} has the shape {array.shape}, which does not fit {shape}") from None
