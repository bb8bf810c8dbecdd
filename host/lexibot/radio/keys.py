"""A team's key, kept in the user's configuration folder and nowhere else on the host."""

import itertools
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import platformdirs

from lexibot.errors import BadInput
from lexibot.util.lock import Lock, Taken
from lexibot.util.outputs import JSON, Output

DEFAULT_TEAM = "default"
SWARM_TEAM = "swarm"
FORMAT = 1

Way = Literal["udp", "gateway"]


class TeamFile(msgspec.Struct, frozen=True, omit_defaults=True):
    format: int
    link: Way  # how the host reaches the robots that were flashed last
    key: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]
    addresses: tuple[str, ...] = ()  # only of a swarm on this computer, which no broadcast reaches

    def __repr__(self) -> str:
        return f"TeamFile(link={self.link!r})"


def team_path(name: str | None) -> Path:
    name = DEFAULT_TEAM if name is None else name
    if not re.fullmatch(r"[\w-]{1,40}", name):
        raise BadInput("a team's name takes 1 to 40 letters, digits, - and _")
    return platformdirs.user_config_path("lexibot") / "teams" / f"{name.lower()}.json"


def load_team(name: str | None) -> TeamFile:
    path = team_path(name)
    try:
        team = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=TeamFile)
    except FileNotFoundError:
        known = ", ".join(sorted(other.stem for other in path.parent.glob("*.json"))) or "none"
        raise BadInput(
            f"there is no key for the team {path.stem} (teams: {known}); `lexibot flash` with"
            f" --wifi or --espnow makes one, or copy {path} from the computer that flashed"
        ) from None
    except (msgspec.DecodeError, UnicodeError):  # whose messages might quote the key
        raise BadInput(f"{path} is damaged; copy it again, or delete it and flash again") from None
    if team.format != FORMAT:
        raise BadInput(f"{path} was written by a later Lexibot; upgrade this one")
    return team


def enlist(name: str | None, link: Way) -> str:
    """The key to give a team's robots, made if this is its first."""
    with closing(_lock(name)) as lock:
        key = load_team(name).key if lock.path.exists() else new_key()
        _save(lock.path, TeamFile(FORMAT, link, key))
    return key


def new_key() -> str:
    return secrets.token_hex(32)


@contextmanager
def passing_team(key: str, addresses: Sequence[str]) -> Iterator[str]:
    """Let other commands find a swarm while it runs. Yields its team's name: swarm, swarm-2..."""
    for number in itertools.count(1):
        name = SWARM_TEAM + f"-{number}" * (number > 1)
        try:
            lock = _lock(name)
        except Taken:
            continue
        with closing(lock):
            if not lock.path.exists() or _is_swarm(name):  # which was killed, as its lock is free
                try:
                    _save(lock.path, TeamFile(FORMAT, "udp", key, tuple(addresses)))
                    yield name
                finally:
                    lock.path.unlink(missing_ok=True)
                return


def team_to_hear(name: str | None) -> str | None:
    """The team that was named; or else a running swarm, if no robot has the default key."""
    if team_path(name).exists():
        return name
    if name and name.rstrip("-0123456789") == SWARM_TEAM:
        raise BadInput(f"no swarm named {name} is running; start one with `lexibot swarm`")
    return SWARM_TEAM if name is None and _is_swarm(SWARM_TEAM) else name


def _is_swarm(name: str) -> bool:
    with suppress(BadInput):
        return bool(load_team(name).addresses)
    return False


def _lock(name: str | None) -> Lock:
    path = team_path(name)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return Lock(path)


def _save(path: Path, team: TeamFile) -> None:
    with Output(path, JSON).binary(mode=0o600) as file:
        file.write(msgspec.json.encode(team) + b"\n")
