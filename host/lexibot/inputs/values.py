"""Checks values against their declarations, and words what is wrong for whoever typed them."""

from collections import Counter
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from lexibot.errors import BadInput
from lexibot.rules.mix import tidied
from lexibot.settings.declarations import Declared, declarations, plain, spelled, unknown
from lexibot.settings.games import GAMES, GameSettings
from lexibot.worlds.priors import priors_text, shares
from lexibot.worlds.topology import pairs_of

MAX_NAME = 40


def settings_class(game: str) -> type[GameSettings]:
    """Return the class of a game's settings, or refuse an unknown game."""
    if game not in GAMES:
        raise BadInput(f"the game must be {' or '.join(GAMES)}, not {game!r}")
    return GAMES[game]


def declared(game: str, name: str) -> Declared:
    """Look up the declaration of one of the game's settings, spelled with - or _."""
    fields = declarations(settings_class(game))
    key = name.replace("-", "_")
    if key in fields:
        return fields[key]
    for other, struct in GAMES.items():
        if key in declarations(struct):
            raise BadInput(f"{spelled(key)} is a setting of the game {other}, not of {game}")
    raise unknown(f"a setting of {game}", name, map(spelled, fields))


def checked_values(game: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Check the type and range of each value that is not None, and return those values."""
    given = {
        declared(game, name).name: value for name, value in values.items() if value is not None
    }
    if not isinstance(world := given.get("world", ""), str | PurePath):  # a user's object
        given["world"] = f"object:{type(getattr(world, 'unwrapped', world)).__name__}"
    if not isinstance(graph := given.get("topology", ""), str | PurePath):
        given["topology"] = pairs_of(graph)
    if "mix" in given:
        given["mix"] = tidied(given["mix"])
    if "priors" in given:
        given["priors"] = priors_text(plain(given["priors"]))
    if names := _meaning_names(plain(given.get("meanings"))):
        given |= {"meanings": len(names), "meaning_names": names}
    return {name: declared(game, name).check(value) for name, value in given.items()}


def _meaning_names(meanings: Any) -> list[str] | None:
    """Return the checked names, if `meanings` gives names in place of a count."""
    if isinstance(meanings, str) and "," in meanings:
        meanings = [name.strip() for name in meanings.removesuffix(",").split(",")]
    if not isinstance(meanings, list) or not all(isinstance(m, str) for m in meanings):
        return None
    for name, times in Counter(meanings).items():
        if not (0 < len(name) <= MAX_NAME and name.isprintable()):
            raise BadInput(
                f"a meaning's name takes 1 to {MAX_NAME} printable characters, not {name!r}"
            )
        if times > 1:
            raise BadInput(f"two meanings are named {name!r}")
    return list(meanings)


def checked(game: str, values: Mapping[str, Any]) -> GameSettings:
    """Build the game's settings from values, each checked on its own."""
    given = checked_values(game, values)
    if "priors" in given and "meanings" in declarations(settings_class(game)):
        given.setdefault("meanings", len(shares(given["priors"])))
    return settings_class(game)(**given)
