"""Links carry frames between the host and one robot."""

from typing import Protocol


class LinkLost(Exception):
    """The robot can no longer be reached this way. The message says what happened."""


class Link(Protocol):
    """Carries frames. It may lose, repeat, reorder and damage them: a Connection copes."""

    address: str  # for people: a port's name, say

    def send(self, frame: bytes) -> None:
        """Send up to 32 bytes, or raise LinkLost."""

    def receive(self, timeout: float) -> bytes | None:
        """The next frame, or None after `timeout` seconds; or raise LinkLost."""

    def close(self) -> None:
        """Safe to call again, and from another thread."""
