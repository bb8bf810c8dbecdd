"""A radio that the host borrows from a board on its cable."""

import time
from collections import OrderedDict, deque
from contextlib import suppress
from itertools import compress

from lexibot.errors import LexibotError
from lexibot.links import LinkLost
from lexibot.links.connection import RobotFailed
from lexibot.links.discovery import GREETING_SECONDS, SEARCH_SECONDS, Greeted, describe, open_robots
from lexibot.links.ports import candidate_ports
from lexibot.links.serial import SerialLink
from lexibot.util.threads import at_once
from lexicore.radio.tunnel import RECEIPT, Unwrapper, wrap

RECEIPT_SECONDS = 0.1
MISSED_RECEIPTS = 20  # in a row; then the gateway has rebooted to its prompt, or is stuck


class GatewayRadio:
    """Sends packets as lines, each once the last was taken: an ESP32 drops what it cannot hold."""

    def __init__(self, port: str | None = None) -> None:
        self._ports = [port] if port else []
        self._name, cable = _find(self._ports or candidate_ports(), GREETING_SECONDS)
        self._cable: SerialLink | None = cable
        self._trouble = ""
        self._unwrapper = Unwrapper()
        # A line for each address: retries that piled up behind a slow cable would slow it more.
        self._outgoing: OrderedDict[bytes, bytes] = OrderedDict()
        self._incoming: deque[tuple[bytes, bytes]] = deque()
        self._receipt_due = 0.0
        self._missed = 0

    def send(self, address: bytes, packet: bytes) -> None:
        if self._trouble:
            raise LinkLost(self._trouble)
        self._outgoing[address] = wrap(address, packet)

    def receive(self, timeout: float) -> tuple[bytes, bytes] | None:
        """Wait for a packet. This writes too, so that one thread has the port to itself."""
        deadline = time.monotonic() + timeout
        while not self._incoming and time.monotonic() < deadline:
            try:
                self._exchange(self._cable or self._find_again())
            except (LinkLost, LexibotError) as error:
                self._trouble = self._trouble or f"the gateway {self._name} is lost: {error}"
                self.close()
                time.sleep(timeout)
        return self._incoming.popleft() if self._incoming else None

    def spell(self, address: bytes) -> str:
        return address.hex(":")

    def close(self) -> None:
        if self._cable:
            self._cable.close()
        self._cable = None

    def _exchange(self, cable: SerialLink) -> None:
        if self._outgoing and time.monotonic() >= self._receipt_due:
            if self._missed == MISSED_RECEIPTS:
                raise LinkLost(f"no answer on {cable.address}")
            cable.write(self._outgoing.popitem(last=False)[1])
            self._receipt_due = time.monotonic() + RECEIPT_SECONDS
            self._missed += 1
        data = cable.read()
        if RECEIPT in data:
            self._receipt_due = self._missed = 0
        self._incoming.extend(filter(None, map(self._unwrapper.feed, data)))

    def _find_again(self) -> SerialLink:
        """Look for the gateway by its name, since it may come back on another port."""
        self._cable = _find([*self._ports, *candidate_ports()], SEARCH_SECONDS, self._name).link
        self._outgoing.clear()
        self._trouble, self._missed = "", 0
        return self._cable


def _find(ports: list[str], seconds: float, name: str | None = None) -> Greeted:
    boards, problems = open_robots(ports, seconds, revive=len(ports) == 1)
    lending = at_once(lambda board: name in (None, board.name) and _lends(board, seconds), boards)
    wanted = list(compress(boards, lending))
    for board in boards:
        if wanted != [board]:
            board.link.close()
    if len(wanted) > 1:
        found = " and ".join(board.link.address for board in wanted)
        raise LexibotError(f"there are gateways on {found}; choose one with --gateway PORT")
    if not wanted:
        reason = "no gateway is attached"
        if len(ports) == 1:
            reason = f"no gateway answers on {ports[0]}" + "".join(f" ({p})" for p in problems)
        raise LexibotError(f"{reason}; `lexibot flash --port PORT --espnow --gateway` makes one")
    return wanted[0]


def _lends(board: Greeted, seconds: float) -> bool:
    """Whether the board is a gateway whose radio has started."""
    with suppress(LinkLost, RobotFailed):
        radio = describe(board.link, board.name, seconds).radio
        return bool(radio.get("gateway") and radio.get("started"))
    return False
