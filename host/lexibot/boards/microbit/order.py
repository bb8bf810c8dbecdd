"""What the options of one `flash` ask of a micro:bit."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from lexibot.boards.microbit.bundle import Bundle
from lexibot.boards.programs import Files, listed
from lexibot.errors import BadInput
from lexibot.rules.lookup import find_rule, user_rule
from lexibot.rules.spec import RuleSpec, built_in
from lexibot.settings.declarations import spelled
from lexibot.settings.games import GAMES

DEFAULT_GAME = "lexicon"


class Order:
    """Other boards hold every built-in rule, so only `rule_files` concerns them."""

    def __init__(self, game: str | None, rule: Files, extras: Sequence[str] = ()) -> None:
        """`extras` are the given options that a micro:bit does not take."""
        if game is not None and game not in GAMES:
            raise BadInput(f"the game must be {' or '.join(GAMES)}")
        self._game = game
        self._extras = extras
        self._rules = listed(rule)
        self.rule_files = [rule for rule in self._rules if not _games_with(rule)]

    @cached_property
    def bundle(self) -> Bundle:
        """The firmware that it asks for, or BadInput if a micro:bit cannot hold that."""
        if self._extras:
            raise BadInput(
                f"a micro:bit takes no {self._extras[0]}: it plays by cable, with its own display"
                " and speaker; leave the option out, or use a Pico or an ESP32"
            )
        if len(self._rules) > 1:
            raise BadInput("a micro:bit holds one rule; give --rule once")
        if self.rule_files:
            return Bundle(self._users_rule(self.rule_files[0]), self.rule_files[0].name)
        games = _games_with(self._rules[0]) if self._rules else []
        game = self._game or (games[0] if len(games) == 1 else DEFAULT_GAME)
        rule = find_rule(game, str(self._rules[0]) if self._rules else GAMES[game]().rule)
        return Bundle(rule, rule.wire_name)

    @property
    def refusal(self) -> str | None:
        """Why a micro:bit cannot hold it, if so."""
        try:
            self.bundle  # noqa: B018
        except BadInput as error:
            return str(error)
        return None

    def _users_rule(self, path: Path) -> RuleSpec:
        return find_rule(self._game, str(path)) if self._game else user_rule(path)


def _games_with(rule: Path) -> list[str]:
    """The games that have a built-in rule of this name."""
    return [game for game in GAMES if spelled(str(rule)) in built_in(game)]
