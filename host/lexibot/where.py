"""The options that say which robots play."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from lexibot.settings import about


class Where(Struct, frozen=True, kw_only=True):
    """Which robots play. None of this changes a run's result."""

    on: Annotated[
        Literal["virtual", "micropython", "boards", "radio"] | None,
        about("Robots in this process (the default), MicroPython processes, or flashed boards"),
    ] = None
    port: Annotated[tuple[str, ...], about("A board's serial port; once for each robot")] = ()
    robot: Annotated[tuple[str, ...], about("Pick this robot; repeat it, sender first")] = ()
    wait: Annotated[
        float, Meta(ge=0, le=86_400), about("Seconds to wait for a lost robot before stopping")
    ] = 60.0
