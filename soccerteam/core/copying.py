"""`copy.deepcopy` and `pickle` support for objects that hold numpy views.

numpy copies each view, and each record of a structured array, into memory of its own, which disconnects it from its
base array. These functions copy the base array once and rebuild every view on that copy. A class adopts them with

    __deepcopy__, __getstate__, __setstate__ = copy_with_views, get_state_with_views, set_state_with_views

They cover all objects that an instance refers to. Instances that are copied in one call share their base arrays.
"""

import copy
import gc
import io
import logging
import pickle
from collections.abc import Collection, Iterator
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, TypeVar

import numpy as np
import numpy.typing as npt
from numba.core.dispatcher import Dispatcher

T = TypeVar("T")
PickledState = tuple[bytes, list[Any]]  # the pickled attributes, and the objects that they refer to by index
ATOMIC_TYPES = (type, FunctionType, BuiltinFunctionType, ModuleType, Dispatcher, logging.Logger)


class _ViewLayout(NamedTuple):
    """Where an array or a record lies in its base array."""

    offset: int  # in bytes
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: np.dtype[Any]
    is_writeable: bool  # part of a kernel's signature, so a change would recompile it
    is_record: bool

    def build_view(self, base: npt.NDArray[Any]) -> Any:
        """Return the array or record with this layout in `base`."""
        view: npt.NDArray[Any] = np.ndarray(self.shape, self.dtype, base, self.offset, self.strides)
        if not self.is_writeable:
            view.flags.writeable = False
        return view[()] if self.is_record else view


def _locate_view(value: Any) -> tuple[npt.NDArray[Any], _ViewLayout] | None:
    """Return the base array of `value` and its layout there, or None if numpy's own copy of `value` is to be used."""
    if not (type(value) is np.ndarray or isinstance(value, np.void)):
        return None
    base: Any = value
    while isinstance(base.base, np.ndarray | np.void):
        base = base.base
    if type(base) is not np.ndarray or not base.flags.c_contiguous or base.dtype.hasobject or not value.size:
        return None
    array = np.asarray(value)
    offset = array.ctypes.data - base.ctypes.data
    is_record = isinstance(value, np.void)
    return base, _ViewLayout(offset, array.shape, array.strides, array.dtype, array.flags.writeable, is_record)


def _find_arrays(root: object, visited: set[int]) -> Iterator[Any]:
    """Yield the arrays and records reachable from `root`, skipping and extending the ids in `visited`."""
    pending = [root]
    while pending:
        value = pending.pop()
        if id(value) not in visited and not isinstance(value, ATOMIC_TYPES):
            visited.add(id(value))
            if isinstance(value, np.ndarray | np.void):
                yield value
            else:
                pending.extend(gc.get_referents(value))


def copy_with_views(original: T, memo: dict[int, Any]) -> T:
    """`__deepcopy__`: enter the rebuilt views in `memo`, where the standard algorithm then finds them."""
    visited = memo.setdefault(id(_find_arrays), set())
    for value in _find_arrays(original, visited):
        if located := _locate_view(value):
            base, layout = located
            if id(base) not in memo:
                memo[id(base)] = base.copy()
            memo[id(value)] = layout.build_view(memo[id(base)])
    duplicate = memo[id(original)] = object.__new__(type(original))
    vars(duplicate).update(copy.deepcopy(vars(original), memo))
    return duplicate


class _ViewPickler(pickle.Pickler):
    """Leaves base arrays, classes, functions and view owners to the outer pickler, which preserves their identity."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.references: list[Any] = []

    def persistent_id(self, value: Any) -> tuple[int, _ViewLayout | None] | None:
        if located := _locate_view(value):
            reference, layout = located
        elif isinstance(value, type | FunctionType) or getattr(type(value), "__deepcopy__", None) is copy_with_views:
            reference, layout = value, None
        else:
            return None
        self.references.append(reference)
        return len(self.references) - 1, layout

    def reducer_override(self, value: Any) -> Any:
        """Replace a code object, which identifies a logged traceback and cannot be pickled, with its name."""
        return (str, (value.co_qualname,)) if isinstance(value, CodeType) else NotImplemented


class _ViewUnpickler(pickle.Unpickler):
    def __init__(self, data: bytes, references: list[Any]) -> None:
        super().__init__(io.BytesIO(data))
        self._references = references

    def persistent_load(self, identifier: tuple[int, _ViewLayout | None]) -> Any:
        index, layout = identifier
        return self._references[index] if layout is None else layout.build_view(self._references[index])


def get_state_with_views(instance: object, excluded: Collection[str] = ()) -> PickledState:
    """`__getstate__`: return all attributes of `instance` other than those named in `excluded`."""
    file = io.BytesIO()
    pickler = _ViewPickler(file)
    pickler.dump({name: value for name, value in vars(instance).items() if name not in excluded})
    return file.getvalue(), pickler.references


def set_state_with_views(instance: object, state: PickledState) -> None:
    """`__setstate__`: restore the attributes of `instance` from the result of `get_state_with_views`."""
    vars(instance).update(_ViewUnpickler(*state).load())
