"""Records: fixed-size structures that Python and kernels share, declared as annotated classes.

    class Ball(Record):
        pos: complex
        decay: float = 0.94
        path: Annotated[Array[complex], 50]

The class is only a schema, for readers and for mypy. `allocate` creates the storage, a numpy structured
array, whose elements have the same attributes in Python and in a kernel.
"""

import functools
from collections.abc import Iterator
from typing import Annotated, Any, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints, overload

import msgspec
import numpy as np
import numpy.typing as npt

T = TypeVar("T")
Bytes = npt.NDArray[np.uint8]
SCALAR_DTYPES = {bool: np.bool_, int: np.int64, float: np.float64, complex: np.complex128, np.uint64: np.uint64}


class Record:
    """Base class of all record schemas."""


class Array(Protocol[T]):
    """A numpy array, typed by its elements. As a field it is annotated with its length."""

    @overload
    def __getitem__(self, index: int, /) -> T: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Array[T]": ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


class Grid(Protocol[T]):
    """A numpy array of two dimensions. As a field it is annotated with its shape."""

    def __getitem__(self, index: tuple[int, int], /) -> T: ...
    def __setitem__(self, index: tuple[int, int], value: T, /) -> None: ...


@functools.cache
def _get_field_hints(record_class: type) -> dict[str, Any]:
    return get_type_hints(record_class, include_extras=True)


def _parse_field_hint(hint: Any) -> tuple[type, int | tuple[int, ...]]:
    """Return the element type and the shape of a field with the type `hint`."""
    if get_origin(hint) is tuple:
        return _parse_field_hint(get_args(hint)[0])[0], len(get_args(hint))
    if get_origin(hint) is not Annotated:
        return hint, ()
    inner_type, shape = get_args(hint)[:2]
    return (get_args(inner_type)[0], shape) if get_origin(inner_type) in (Array, Grid) else (inner_type, ())


@functools.cache
def get_dtype(record_class: type) -> np.dtype[Any]:
    """Return the numpy dtype of `record_class`, which may also be the type of a scalar field."""
    for python_type, numpy_type in SCALAR_DTYPES.items():
        if issubclass(record_class, python_type):
            return np.dtype(numpy_type)
    fields = []
    for name, hint in _get_field_hints(record_class).items():
        if hasattr(np.record, name):
            raise TypeError(f"{record_class.__name__}.{name} would be hidden by the numpy attribute of that name")
        element_type, shape = _parse_field_hint(hint)
        fields.append((name, get_dtype(element_type), shape))
    return np.dtype((np.record, fields), align=True)


def _set_defaults(array: npt.NDArray[Any], record_class: type) -> None:
    for name, hint in _get_field_hints(record_class).items():
        element_type = _parse_field_hint(hint)[0]
        if issubclass(element_type, Record):
            _set_defaults(array[name], element_type)
        elif hasattr(record_class, name):
            array[name] = getattr(record_class, name)


@functools.cache
def _get_default_bytes(record_class: type) -> Bytes:
    array = np.zeros(1, get_dtype(record_class))
    if issubclass(record_class, Record):
        _set_defaults(array, record_class)
    return array.view(np.uint8)


def allocate(record_class: type[T], count: int) -> Array[T]:
    """Return `count` records of `record_class`, with its default values and otherwise zero."""
    untyped_class = cast(type, record_class)
    return cast(
        Array[T], _get_default_bytes(untyped_class)[None].repeat(count, axis=0).ravel().view(get_dtype(untyped_class))
    )


def new(record_class: type[T], **values: Any) -> T:
    """Return one record of `record_class`, with the fields in `values` set."""
    record = allocate(record_class, 1)[0]
    assign(record, values)
    return record


def assign(record: Any, values: dict[str, Any]) -> None:
    """Set the fields of `record` from `values`. Nested mappings and msgspec structs fill nested records."""
    for name, value in values.items():
        if isinstance(value, dict):
            assign(record[name], value)
        elif isinstance(value, msgspec.Struct):
            assign(record[name], msgspec.structs.asdict(value))
        else:
            record[name] = value


def get_field_names(record_class: type) -> tuple[str, ...]:
    """Return the field names of `record_class` in declaration order."""
    return tuple(_get_field_hints(record_class))


def as_numpy(array: Array[Any]) -> npt.NDArray[Any]:
    """Return `array` itself, typed for column operations such as `as_numpy(players)["pos"]`."""
    return cast(npt.NDArray[Any], array)
