from typing import Annotated

import pytest

from cevop.jit import kernel
from soccerteam.core.records import Array, Record, allocate, as_numpy, get_dtype, get_field_names, new


class Wheel(Record):
    radius: float = 0.5


class Cart(Record):
    pos: complex
    front: Wheel
    spares: Annotated[Array[Wheel], 3]


@kernel
def move_cart(cart):
    cart.pos += cart.front.radius + 1j * cart.spares[2].radius


def test_defaults_apply_to_nested_records():
    carts = as_numpy(allocate(Cart, 2))
    assert carts["spares"]["radius"].tolist() == [[0.5] * 3] * 2
    assert carts["pos"].tolist() == [0, 0]
    assert get_field_names(Cart) == ("pos", "front", "spares")


def test_python_and_kernels_share_a_record():
    cart = new(Cart, pos=1 + 1j, front={"radius": 2.0})
    move_cart(cart)
    assert cart.pos == 3 + 1.5j


def test_field_that_clashes_with_a_numpy_attribute_is_rejected():
    class ClashingRecord(Record):
        size: int

    with pytest.raises(TypeError, match=r"ClashingRecord\.size"):
        get_dtype(ClashingRecord)
