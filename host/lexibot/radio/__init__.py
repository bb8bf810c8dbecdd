"""The host on the air: its radios, the team's key, and setting robots up for both."""

from typing import Protocol


class Radio(Protocol):
    """It may lose, repeat, reorder and damage packets. Addresses are the robots' own: 1 to 8 bytes.

    One thread receives while another sends.
    """

    def send(self, address: bytes, packet: bytes) -> None:
        """Send up to 73 bytes, to all in range if the address is empty; or raise LinkLost."""

    def receive(self, timeout: float) -> tuple[bytes, bytes] | None:
        """The sender's address and its packet, or None after `timeout` seconds."""

    def spell(self, address: bytes) -> str:
        """An address as people write it."""

    def close(self) -> None: ...
