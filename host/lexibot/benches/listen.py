"""Asking the robots in range what they say, without disturbing them."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Unpack

from lexibot.benches.listener import Listener
from lexibot.benches.radio import gather, open_hub
from lexibot.errors import BadInput
from lexibot.radio.heard import Heard
from lexibot.radio.keys import team_to_hear
from lexibot.runlog.record_writer import RecordWriter
from lexibot.settings.keywords import WhereKeywords
from lexibot.settings.where import Where, split_options

OPTIONS = ("robot", "wait", "team", "link", "address", "gateway")


def listen(
    *,
    until_agreed: bool = False,
    seconds: float | None = None,
    log: str | Path | None = None,
    on_heard: Callable[[Heard], None] | None = None,
    **options: Unpack[WhereKeywords],
) -> Heard:
    """Read the team's language by radio, and return what was heard last.

    It listens for `seconds`. By default that is `wait` with `until_agreed`, for ever with `log`,
    and otherwise a single moment. `log` names a new file that records the language over time, and
    `on_heard` is given each moment. `options` are `robot`, `wait`, `team`, `link`, `address` and
    `gateway`, of `Where`.
    """
    if others := [name for name in options if name not in OPTIONS]:
        raise BadInput(f"listen takes {', '.join(OPTIONS)}, not {others[0]}")
    given = split_options(options)[0]
    given["team"] = team_to_hear(given.get("team"))
    where = Where(**given)
    if seconds is None:
        seconds = where.wait if until_agreed else math.inf if log else 0
    return follow(where, seconds, until_agreed, log, on_heard, where.robot, {})


def follow(
    where: Where,
    seconds: float,
    until_agreed: bool,
    log: str | Path | None,
    on_heard: Callable[[Heard], None] | None,
    picked: Sequence[str],
    game: Mapping[str, Any],
) -> Heard:
    """Wait for the robots of `where`, and then listen to those `picked`, or else to all.

    `game` holds what is known of their settings, for the record.
    """
    if not (isinstance(seconds, int | float) and seconds >= 0):
        raise BadInput(f"seconds must be a number from 0 up, not {seconds!r}")
    with ExitStack() as stack:
        recorder = stack.enter_context(closing(RecordWriter(Path(log), game))) if log else None
        hub = stack.enter_context(closing(open_hub(where)))
        listener = stack.enter_context(closing(Listener(hub, gather(hub, where), picked)))
        while True:
            heard = listener.hear()
            if recorder:
                recorder.add(heard)
            if on_heard:
                on_heard(heard)
            if heard.seconds >= seconds or (until_agreed and heard.agreed):
                return heard
            listener.call()
