"""A team's key, kept in the user's configuration folder and nowhere else on the host."""

import re
import secrets
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import platformdirs

from lexibot.errors import BadInput
from lexibot.util.lock import Lock
from lexibot.util.outputs import JSON, Output

DEFAULT_TEAM = "default"
FORMAT = 1

Way = Literal["udp", "gateway"]


@dataclass(frozen=True)
class TeamFile:
    format: int
    link: Way  # how the host reaches the robots that were flashed last
    key: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")] = field(repr=False)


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
    path = team_path(name)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(Lock(path)):
        key = load_team(name).key if path.exists() else secrets.token_hex(32)
        with Output(path, JSON).binary(mode=0o600) as file:
            file.write(msgspec.json.encode(TeamFile(FORMAT, link, key)) + b"\n")
    return key
