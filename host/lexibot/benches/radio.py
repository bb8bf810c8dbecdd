"""Flashed robots on a radio, known by their names wherever they are."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from urllib.parse import quote

from lexibot.benches import Reached
from lexibot.errors import BadInput, LexibotError
from lexibot.games.experiment import Experiment
from lexibot.links import Link, LinkLost
from lexibot.radio import Radio, udp
from lexibot.radio.gateway import GatewayRadio
from lexibot.radio.hub import Hub
from lexibot.radio.keys import load_team, team_path
from lexibot.settings.where import Where
from lexibot.util.lock import Lock

GATHER_SECONDS = (2.0, 10.0)  # the least and most that `wait` allows for a first answer
SEARCH_SECONDS = 0.5


def open_hub(where: Where, radio: Radio | None = None) -> Hub:
    team = load_team(where.team)
    link = where.link or ("gateway" if where.gateway else "udp" if where.address else team.link)
    if link == "serial" or (where.address if link == "gateway" else where.gateway):
        raise BadInput("on radio, use --link udp and --address, or --link gateway and --gateway")
    if radio is None and link == "gateway":
        radio = GatewayRadio(where.gateway)
    addresses = where.address or team.addresses or [udp.BROADCAST]
    radio = radio or udp.UdpRadio(map(udp.endpoint, addresses))
    return Hub(radio, bytes.fromhex(team.key))


def gather(hub: Hub, where: Where) -> dict[str, bytes]:
    """The address of each picked robot, in their order; or of all that answer, by name."""
    if len(set(where.robot)) < len(where.robot):
        raise BadInput("the same --robot is given twice")
    least, most = GATHER_SECONDS
    try:
        found = hub.roll_call(max(least, min(where.wait, most)), where.robot)
    except LinkLost as error:
        raise LexibotError(str(error)) from None
    missing = [name for name in where.robot if name not in found]
    if missing or not found:
        who = f"the robot {missing[0]} does not answer" if missing else "no robot answers"
        raise LexibotError(
            f"{who} to the key of the team {team_path(where.team).stem}; check its power, and that"
            " it shares this computer's network or the gateway's channel"
        )
    return {name: found[name] for name in where.robot or found}


class RadioBench:
    """The team's robots in range. Pass a `radio` of your own, and the bench will close it."""

    concurrent = True

    def __init__(self, where: Where | None = None, radio: Radio | None = None) -> None:
        where = where or Where()
        self.wait = where.wait
        with ExitStack() as stack:
            self._hub = stack.enter_context(closing(open_hub(where, radio)))
            self._addresses = gather(self._hub, where)
            for name in self._addresses:
                stack.enter_context(closing(_claim(where.team, name)))
            self._held = stack.pop_all()

    def present(self) -> Sequence[str]:
        return list(self._addresses)

    def connect(self, experiment: Experiment) -> list[Reached]:
        return [Reached(name, self._hub.link(at)) for name, at in self._addresses.items()]

    def find(self, name: str) -> Link | None:
        found = self._hub.roll_call(SEARCH_SECONDS, [name])
        self._addresses |= found
        return self._hub.link(found[name]) if found else None

    def address_of(self, name: str) -> bytes:
        return self._addresses[name]

    def close(self) -> None:
        self._held.close()


def _claim(team: str | None, name: str) -> Lock:
    """Reserve a robot: two runs would take it from each other for ever."""
    try:
        return Lock(team_path(team).with_suffix(f".{quote(name, safe='')}"))
    except BadInput:
        raise
    except LexibotError:
        raise LexibotError(
            f"another run is using the robot {name}; let it finish, or pick others with --robot"
        ) from None
