"""The types that signatures share."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = tuple[float, float]
VectorLike: TypeAlias = Sequence[float] | NDArray[Any]
TwoVectors: TypeAlias = Sequence[VectorLike] | NDArray[Any]
Floats: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]
Wholes: TypeAlias = NDArray[np.uint64]
Counts: TypeAlias = NDArray[np.uint32]
Words: TypeAlias = NDArray[np.object_]
Path: TypeAlias = str | PathLike[str]
