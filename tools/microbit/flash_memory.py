"""The pages of flash memory that hold a micro:bit's files."""

from collections.abc import Callable

from unicorn import UC_HOOK_MEM_WRITE, Uc

from tools.microbit import addresses as at


class FlashMemory:
    """A write can only clear bits, and the power can be made to fail between two writes."""

    def __init__(self, cpu: Uc, cut_power: Callable[[], None]) -> None:
        self.writes = 0
        self.erasures = 0
        self.last_write: int | None = None  # the power fails once `writes` has reached this
        self._cpu = cpu
        self._cut_power = cut_power
        self._corrections: list[tuple[int, bytes]] = []
        cpu.hook_add(UC_HOOK_MEM_WRITE, self._write, begin=at.FILES, end=at.FILES_END - 1)
        cpu.mmio_map(at.FLASH_CONTROLLER, at.PAGE, self._ready, None, self._command, None)

    def power_on(self) -> None:
        self._settle()
        if not self._powered:
            self.last_write = None

    @property
    def _powered(self) -> bool:
        return self.last_write is None or self.writes < self.last_write

    def _write(self, cpu: Uc, access: int, address: int, size: int, value: int, _: None) -> None:
        """Unicorn stores the value after this call, so the right one is put there later."""
        self._settle()
        bits = int.from_bytes(cpu.mem_read(address, size), "little")
        if self._powered:
            bits &= value
            self.writes += 1
        if not self._powered:
            self._cut_power()
        self._corrections.append((address, bits.to_bytes(size, "little")))

    def _settle(self) -> None:
        while self._corrections:
            self._cpu.mem_write(*self._corrections.pop())

    def _ready(self, *_: object) -> int:
        self._settle()
        return 1

    def _command(self, cpu: Uc, register: int, size: int, value: int, _: None) -> None:
        self._settle()
        if register == at.ERASE_PAGE and self._powered:
            cpu.mem_write(value, b"\xff" * at.PAGE)
            self.erasures += 1
