"""Robots' names."""

import random
import re
from collections.abc import Collection

from lexibot.errors import BadInput
from lexibot.util import trust

MAX_BYTES = 24
ANIMALS = (
    "badger bison crane dingo eagle ferret finch gecko heron ibis koala lemur llama lynx marten"
    " moose newt otter owl panda puffin quail raven robin seal shrew stoat swift tapir wren"
)


def check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w.-]*", name) or len(name.encode()) > MAX_BYTES:
        raise BadInput(
            f"{name!r} cannot be a robot's name; use up to {MAX_BYTES} letters, digits, dots,"
            " dashes and underscores, starting with a letter or digit"
        )


def new_name(taken: Collection[str]) -> str:
    """A name that this computer never gave. Boards' own ids are no use: they can be equal."""
    chance = random.SystemRandom()
    while True:
        name = f"{chance.choice(ANIMALS.split())}-{chance.randrange(100, 1000)}"
        if name not in taken and not trust.knows(f"name {name}"):
            trust.remember(f"name {name}")
            return name
