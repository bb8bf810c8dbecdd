"""Playing over a radio. A wired board never imports this package."""

from lexicore import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Protocol

    class Radio(Protocol):
        """Made as `Radio(settings)`. It may lose, repeat, reorder and damage packets."""

        def send(self, address: bytes, packet: bytes) -> None:
            """Send up to 73 bytes; to all in range if the address is empty."""

        def receive(self, timeout_ms: int) -> "tuple[bytes, bytes] | None":
            """The sender's address, of 1 to 8 bytes, and its packet; None if the time runs out."""
