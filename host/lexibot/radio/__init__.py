"""The host on the air: its radios, and the team's key."""

from typing import Protocol


class Radio(Protocol):
    """Carries packets between the host and the robots' addresses, which have 1 to 8 bytes.

    It may lose, repeat, reorder and damage them. One thread receives while another sends.
    """

    def send(self, address: bytes, packet: bytes) -> None:
        """Send up to 73 bytes, to all in range if the address is empty; or raise LinkLost."""

    def receive(self, timeout: float) -> tuple[bytes, bytes] | None:
        """The sender's address and its packet, or None after `timeout` seconds."""

    def spell(self, address: bytes) -> str:
        """An address as people write it."""

    def close(self) -> None: ...
