"""Flashed boards on serial ports, known by their names wherever they are plugged in."""

import threading
from collections.abc import Iterable

from lexibot.benches import Reached
from lexibot.errors import BadInput, LexibotError
from lexibot.games.experiment import Experiment
from lexibot.links import Link
from lexibot.links.discovery import GREETING_SECONDS, SEARCH_SECONDS, Greeted, open_robots
from lexibot.links.ports import candidate_ports, named_ports, true_name
from lexibot.links.serial import SerialLink
from lexibot.settings.where import Where
from lexibot.util import shell


class BoardBench:
    concurrent = True

    def __init__(self, where: Where) -> None:
        self._ports = where.port
        self._lock = threading.Lock()
        self._held: dict[str, SerialLink] = {}
        self._unclaimed: set[str] = set()  # found, and not yet handed to the coordinator
        named = named_ports(where.port)
        for port in named:
            if not port.writable:
                raise BadInput(port.hindrance)
        if len(set(where.robot)) < len(where.robot):
            raise BadInput("the same --robot is given twice")
        try:
            self._team = self._gather(where.robot)
        except BaseException:
            self.close()
            raise
        for port in named:  # so that a robot behind a bridge is found under another port name
            if any(link.address == port.device for link in self._held.values()):
                port.remember()

    def present(self) -> list[str]:
        return self._team

    def connect(self, experiment: Experiment) -> list[Reached]:
        self._unclaimed.clear()
        return [Reached(name, self._held[name]) for name in self._team]

    def find(self, name: str) -> Link | None:
        with self._lock:
            if name not in self._unclaimed:
                self._drop(name)
                self._search()
            if name not in self._unclaimed:
                return None
            self._unclaimed.remove(name)
            return self._held[name]

    def close(self) -> None:
        for name in list(self._held):
            self._drop(name)

    def _gather(self, picked: tuple[str, ...]) -> list[str]:
        # A robot that is asked for by name may have left the port where it was last seen.
        ports = self._every_port() if picked or not self._ports else self._ports
        robots, problems = open_robots(ports, GREETING_SECONDS, revive=True)
        self._hold(robots, picked)
        if missing := [name for name in picked if name not in self._held]:
            seen = ", ".join(name for name, _ in robots) or "none"
            raise LexibotError(
                "; ".join([f"cannot find the robot {missing[0]} (found: {seen})", *problems[:1]])
            )
        # Playing on without a board that was meant to take part would be another run.
        if problems and not picked:
            advice = "" if self._ports else " Or choose the team with --robot."
            raise LexibotError(f"{problems[0]}.{advice}")
        if not self._held:
            raise LexibotError("no flashed board is attached; see `lexibot boards`")
        return list(picked or (self._held if self._ports else sorted(self._held)))

    def _every_port(self) -> Iterable[str]:
        return {true_name(port): port for port in (*candidate_ports(), *self._ports)}.values()

    def _search(self) -> None:
        """Greet every port that is free. Those that we hold refuse to open a second time."""
        robots, _ = open_robots(self._every_port(), SEARCH_SECONDS, revive=False)
        # A robot that turns up on another port has left its old one, or has a namesake there.
        moved = [self._held[name].address for name, _ in robots if name in self._held]
        moved = [port for port in moved if port not in (link.address for _, link in robots)]
        for name, _ in robots:
            self._drop(name)
        self._hold(robots + open_robots(moved, SEARCH_SECONDS, revive=False)[0], self._team)

    def _hold(self, robots: list[Greeted], wanted: Iterable[str]) -> None:
        wanted = set(wanted) or {name for name, _ in robots}
        ports: dict[str, list[str]] = {}
        for name, link in robots:
            if name in wanted:
                ports.setdefault(name, []).append(link.address)
                self._drop(name)
                self._held[name] = link
                self._unclaimed.add(name)
                link.revives = True
            else:
                link.close()
        for name, addresses in ports.items():
            if len(addresses) > 1:
                raise LexibotError(
                    f"the robots on {' and '.join(addresses)} are both named {name};"
                    f" rename one: lexibot flash --port {shell.command(addresses[1])} --name NAME"
                )

    def _drop(self, name: str) -> None:
        self._unclaimed.discard(name)
        if name in self._held:
            self._held.pop(name).close()
