"""Plain objects, laid out in memory."""

from array import array

import numpy as np

from lexibot.simulator.jit.layout import ALIGNMENT, VARYING, Image, layout_of, signature


class Wheel:
    FIXED = ("spokes",)

    def __init__(self, spokes):
        self.lengths = array("h", range(1, spokes + 1))
        self.spokes = spokes
        self.turns = -5


class Cart:
    VARYING = ("spares", "load")

    def __init__(self, spokes=3, spares=2):
        self.wheel = Wheel(spokes)
        self.spares = [Wheel(spokes) for _ in range(spares)]
        self.load = array("i", [70000] * spares)


def test_integers_come_first_and_fixed_ones_take_no_room():
    layout = layout_of(Wheel(3))
    assert layout.constants == (("spokes", 3),)
    assert [(f.name, f.offset, f.length) for f in layout.fields] == [
        ("turns", 0, None),
        ("lengths", ALIGNMENT, 3),
    ]
    assert layout.size == 2 * ALIGNMENT


def test_only_sizes_that_are_compiled_in_change_the_signature():
    usual = signature(layout_of(Cart()))
    assert signature(layout_of(Cart(spares=9))) == usual
    assert signature(layout_of(Cart(spokes=4))) != usual


def test_an_image_holds_a_separate_copy_of_every_array():
    cart = Cart()
    image = Image(cart)
    originals = [cart.load, cart.wheel.lengths, *(wheel.lengths for wheel in cart.spares)]
    assert [image.array(cells).tolist() for cells in originals] == [list(c) for c in originals]
    for number, cells in enumerate(originals):
        image.array(cells)[:] = number
    assert [set(image.array(cells)) for cells in originals] == [{0}, {1}, {2}, {3}]
    assert list(cart.load) == [70000, 70000]


def test_a_varying_array_is_a_pointer_and_a_length():
    cart = Cart()
    image = Image(cart)
    field = image.layout.field("load")
    assert field.length == VARYING
    pointer, length = image.memory[field.offset :].view(np.int64)[:2]
    assert (pointer, length) == (image.array(cart.load).ctypes.data, 2)
