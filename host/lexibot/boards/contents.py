"""What a board is to hold: what this `flash` brings, and what it keeps of earlier ones."""

from collections.abc import Collection
from typing import Any, NamedTuple

import msgspec

from lexibot.boards.constants import folded
from lexibot.boards.firmware import firmware_sources, without
from lexibot.boards.programs import Files, listed, read_programs
from lexibot.boards.radio_setup import RadioSetup, radio_in_words
from lexibot.errors import BadInput
from lexibot.links.discovery import Installed
from lexibot.rules.lookup import user_rule
from lexicore.wire.paths import PROGRAM


class Contents(NamedTuple):
    """What one board is to hold."""

    sources: dict[str, bytes]
    config: dict[str, Any]
    kept: set[str]  # files of earlier flashes


class Delivery:
    """What one `flash` brings. It reads and checks all that the user gave, and touches no board."""

    def __init__(self, rule: Files, program: Files, led: int | None, radio: RadioSetup | None):
        rules = [(user_rule(path), path.name) for path in listed(rule)]
        self._rule_files = {spec.wire_name: name for spec, name in rules}
        self._program_files, own = read_programs(program)
        self.sources = folded(firmware_sources(*(spec for spec, _ in rules))) | own
        if led is not None and led not in range(100):
            raise BadInput("led must be a GPIO number from 0 to 99")
        self._settings: dict[str, Any] = {} if led is None else {"led": led}
        if radio:
            self._settings["radio"], needed = radio.prepare()
            self.sources = needed | self.sources
            if game := self._settings["radio"].get("hostless"):
                self._rule_files[game["rule"]] = game["rule_file"]

    def added_to(self, config: dict[str, Any], files: Collection[str]) -> Contents:
        """The contents of a board that has these settings and files from earlier flashes."""
        earlier = installed_in(config)
        config = config | self._settings
        retired = earlier.program[1:] if self._program_files else []
        kept = {path for path in files if "/" not in path and path not in retired}
        modules = sorted(
            path.removesuffix(".py") for path in kept | self.sources.keys() if "/" not in path
        )
        rule_files = earlier.rules | self._rule_files
        radio = config.get("radio")
        installed = Installed(
            self._program_files or (earlier.program or [PROGRAM] if PROGRAM in kept else []),
            {name: rule_files.get(name, name) for name in modules if name.startswith("rule_")},
            radio_in_words(radio) if radio else None,
        )
        config["installed"] = msgspec.to_builtins(installed)
        return Contents(self.sources if radio else without("radio", self.sources), config, kept)


def installed_in(config: dict[str, Any]) -> Installed:
    return msgspec.convert(config.get("installed", {}), Installed)
