"""What `flash` puts on a board for its radio, and how it checks the result."""

import os
import time
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from lexibot.boards.firmware import rule_sources
from lexibot.boards.programs import DRIVER_MODULE, read_program
from lexibot.errors import BadInput, LexibotError, Notice
from lexibot.inputs.prepare import prepare
from lexibot.links import Link
from lexibot.links.connection import Connection
from lexibot.links.discovery import GREETING_SECONDS
from lexibot.links.families import Connector
from lexibot.radio import udp
from lexibot.radio.keys import enlist, team_path
from lexibot.settings.declarations import declarations, spelled
from lexibot.settings.games import Lexicon
from lexibot.settings.hostless import HOSTLESS_SETTINGS
from lexibot.util.files import read_text

PASSWORD_VARIABLE = "LEXIBOT_WIFI_PASSWORD"
ESP_NOW_MODULE = "lexiboard.radio.esp_now"
DEFAULT_CHANNEL = 1
LAST_CHANNEL = 11  # that an ESP32 may use before it is told its country
JOIN_SECONDS = 15.0
MAX_PASSWORD_BYTES = 10_000


@dataclass(frozen=True, kw_only=True)
class RadioSetup:
    """The radio that `flash` gives a board. Give one of `wifi`, `espnow` and `driver`."""

    wifi: str | None = None  # the network's name
    password: str | None = field(default=None, repr=False)  # or $LEXIBOT_WIFI_PASSWORD
    espnow: bool = False
    driver: str | Path | None = None  # a file of your own, holding a class named Radio
    channel: int | None = None  # of ESP-NOW, or of your radio
    gateway: bool = False  # the board stays on the cable, and lends the host its radio
    team: str | None = None
    hostless: Lexicon | None = None  # the game to play with no host

    def __post_init__(self) -> None:
        if [self.wifi is not None, self.espnow, self.driver is not None].count(True) != 1:
            raise BadInput("choose one radio: --wifi NETWORK, --espnow or --radio-driver FILE")
        if self.wifi is not None and (self.gateway or self.channel is not None):
            raise BadInput("Wi-Fi needs no --gateway or --channel; they go with --espnow")
        if self.espnow and self.channel is not None and not 1 <= self.channel <= LAST_CHANNEL:
            raise BadInput(f"ESP-NOW's channels are 1 to {LAST_CHANNEL}, not {self.channel}")
        if self.gateway and (self.hostless or self.team):
            raise BadInput("a gateway serves any team and does not play; drop --team or --hostless")
        team_path(self.team)

    def prepare(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        """The board's radio settings, which hold secrets, and the files that they need."""
        settings: dict[str, Any] = {
            "module": ESP_NOW_MODULE if self.espnow else DRIVER_MODULE,
            "channel": DEFAULT_CHANNEL if self.channel is None else self.channel,
        }
        if self.wifi is not None:
            settings = _wifi(self.wifi, self.password)
        sources = {f"{DRIVER_MODULE}.py": read_program(self.driver)} if self.driver else {}
        if self.driver:
            settings["driver"] = Path(self.driver).name
        if self.gateway:
            return settings | {"gateway": True}, sources
        if self.hostless:
            settings["hostless"], with_rule = hostless_game(self.hostless)
            sources |= with_rule
        settings["team"] = team_path(self.team).stem
        settings["key"] = enlist(self.team, "gateway" if self.wifi is None else "udp")
        return settings, sources


def connector_of(settings: dict[str, Any] | None) -> Connector:
    """What these radio settings need of MicroPython. A user's driver needs no more than a cable."""
    if settings and "wifi" in settings:
        return "Wi-Fi"
    return "ESP-NOW" if settings and settings["module"] == ESP_NOW_MODULE else "a cable"


def radio_in_words(settings: dict[str, Any]) -> str:
    """A board's radio settings for people, without its secrets or its network's name."""
    kind = settings.get("driver", "a driver" if settings["module"] == DRIVER_MODULE else "ESP-NOW")
    words = ["Wi-Fi" if "wifi" in settings else f"{kind}, channel {settings['channel']}"]
    words += [f"team {settings['team']}"] if "team" in settings else []
    return ", ".join(words + [role for role in ("gateway", "hostless") if settings.get(role)])


def read_password(path: str | Path) -> str:
    """The file's first line."""
    if not os.path.exists(path):  # noqa: PTH110 (not quoted: it may be the password itself)
        raise BadInput("cannot find the Wi-Fi password's file; give --password-file a file's name")
    return read_text(path, "the Wi-Fi password's file", MAX_PASSWORD_BYTES).partition("\n")[0]


def confirm_radio(link: Link, name: str) -> None:
    """Ask a freshly flashed board whether its radio, if it has one, works."""
    connection = Connection(link, GREETING_SECONDS)
    deadline = time.monotonic() + JOIN_SECONDS
    while problem := (radio := connection.describe().get("radio", {})).get("problem"):
        if not radio["started"]:
            raise LexibotError(
                f"its radio does not start ({problem}); Wi-Fi needs a Pico W or an ESP32, ESP-NOW"
                " an ESP32, and `lexibot flash --clean` takes the radio off"
            )
        if time.monotonic() >= deadline:
            advice = "if that is in range, check its name and password, and that it has 2.4 GHz"
            warnings.warn(f"{name} is flashed, but {problem}; {advice}", Notice, stacklevel=2)
            return
        time.sleep(0.25)


def _wifi(network: str, password: str | None) -> dict[str, Any]:
    if not 0 < len(network.encode()) <= 32:
        raise BadInput("a Wi-Fi network's name takes 1 to 32 bytes")
    if password is None:
        password = os.environ.get(PASSWORD_VARIABLE)
    if password is None:
        raise BadInput(
            f"give the Wi-Fi password with --password-file FILE or ${PASSWORD_VARIABLE};"
            " for an open network, leave it empty"
        )
    if password and not (8 <= len(password.encode()) <= 64 and password.isprintable()):
        raise BadInput("a Wi-Fi password takes 8 to 64 printable characters, or none")
    return {
        "module": "lexiboard.radio.udp",
        "wifi": network,
        "password": password,
        "bind": ["0.0.0.0", udp.PORT],
        "everyone": [[udp.BROADCAST, udp.PORT]],
    }


def hostless_game(settings: Lexicon) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The game as a robot without a host takes it, and the file of a user's rule."""
    for name in declarations(Lexicon):
        if name not in HOSTLESS_SETTINGS and getattr(settings, name) != getattr(Lexicon(), name):
            raise BadInput(
                f"{spelled(name)} needs a host, so robots without one cannot be given it"
            )
    experiment = prepare(settings, {})
    player = experiment.build().agents()[0]
    meanings, signals = experiment.shapes[0]
    game = {
        "rule": experiment.rule.wire_name,
        "rule_file": Path(settings.rule).name,
        "meanings": meanings,
        "signals": signals,
        "names": list(cast(Lexicon, experiment.settings).meaning_names),
        "integers": {name: getattr(player, name) for name in (*player.PARAMETERS, "pointing")},
    }
    return game, rule_sources(experiment.rule)
