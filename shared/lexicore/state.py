"""All that an object remembers, as flat arrays: to save, restore and compare it."""

from array import array

from lexicore import const

_PRIME = const(1048573)
_MULTIPLIER = const(1021)  # the largest prime that keeps the fingerprint within 31 bits


class State:
    """A view of an object's integers and arrays, and of those of the objects it holds.

    On the wire the state is a row of 16-bit words. An `array("i")` takes two an entry.
    """

    def __init__(self, owner: object, first: "array[int] | None" = None) -> None:
        self.integers: list[tuple[object, str]] = []
        self.arrays: list[array[int]] = []
        self.collect(owner)
        self.numbers = array("i", bytes(4 * len(self.integers)))
        others = [cells for cells in self.arrays if cells is not first]
        self.arrays = ([] if first is None else [first]) + [self.numbers] + others
        self.parts: list[tuple[array[int], int]] = []  # each array, and the words of an entry
        self.words = 0
        for cells in self.arrays:
            width = len(bytes(cells[:1])) // 2  # MicroPython's arrays do not tell their item size
            self.parts.append((cells, width))
            self.words += len(cells) * width

    def collect(self, owner: object) -> None:
        for name in sorted(owner.__dict__):
            value = getattr(owner, name)
            if name in getattr(owner, "FIXED", ()) or name in getattr(owner, "UNSAVED", ()):
                continue
            if isinstance(value, (int, bool)):
                self.integers.append((owner, name))
            elif isinstance(value, array):
                self.arrays.append(value)
            elif hasattr(value, "__dict__"):
                self.collect(value)
            else:
                raise TypeError(name + " is neither an integer nor an array")

    def pull(self) -> None:
        """Copy the integer attributes into `numbers`; call it before reading."""
        for i in range(len(self.integers)):
            owner, name = self.integers[i]
            self.numbers[i] = getattr(owner, name)

    def push(self) -> None:
        """Copy `numbers` back; call it after writing."""
        for i in range(len(self.integers)):
            owner, name = self.integers[i]
            setattr(owner, name, self.numbers[i])

    def word(self, index: int) -> int:
        for cells, width in self.parts:
            if index < len(cells) * width:
                if width == 1:
                    return cells[index]
                return cells[index >> 1] >> 15 if index & 1 else cells[index >> 1] & 0x7FFF
            index -= len(cells) * width
        raise IndexError("past the end of the state")

    def set_word(self, index: int, word: int) -> None:
        for cells, width in self.parts:
            if index < len(cells) * width:
                if width == 1:
                    cells[index] = word
                elif index & 1:
                    cells[index >> 1] = (word << 15) | (cells[index >> 1] & 0x7FFF)
                else:
                    cells[index >> 1] = (cells[index >> 1] & ~0x7FFF) | (word & 0x7FFF)
                return
            index -= len(cells) * width
        raise IndexError("past the end of the state")

    def fingerprint(self) -> int:
        """20 bits that change with any one value."""
        self.pull()
        result = 0
        for cells in self.arrays:
            for value in cells:
                result = (result * _MULTIPLIER + value % _PRIME) % _PRIME
        return result
