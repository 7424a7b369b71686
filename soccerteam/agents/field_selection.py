"""Flat dtypes over nested record fields. One `item()` reads all their fields, far faster than record attributes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from soccerteam.core.records import get_dtype

Column = npt.NDArray[Any]


def select_fields(record_class: type, list_columns: Callable[[Column], Sequence[Column]]) -> np.dtype[Any]:
    """Return a dtype for views of `record_class`, with the columns that `list_columns` takes from an array."""
    records = np.zeros(1, get_dtype(record_class))
    columns = list_columns(records)
    return np.dtype(
        {
            "names": [f"f{index}" for index in range(len(columns))],
            "formats": [column.dtype for column in columns],
            "offsets": [column.ctypes.data - records.ctypes.data for column in columns],
            "itemsize": records.itemsize,
        }
    )
