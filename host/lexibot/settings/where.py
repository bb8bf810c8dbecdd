"""The options that say which robots play."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from lexibot.settings.declarations import about, declarations


class Where(Struct, frozen=True, kw_only=True):
    """Which robots play. None of this changes a run's result."""

    on: Annotated[
        Literal["virtual", "micropython", "boards", "radio"] | None,
        about(
            "Which robots play: virtual ones inside this program, micropython processes on this"
            " computer, boards on USB, or boards by radio"
        ),
    ] = None
    port: Annotated[tuple[str, ...], about("Use the board on this serial port; repeatable")] = ()
    robot: Annotated[
        tuple[str, ...],
        about("Use the robot with this name; repeatable, with oneway's sender first"),
    ] = ()
    program: Annotated[
        tuple[str, ...] | str | None,
        about("With --on micropython, try this robot program; repeat it for its modules"),
    ] = ()
    wait: Annotated[
        float, Meta(ge=0, le=86_400), about("Seconds to wait for a lost robot before stopping")
    ] = 60.0
    link: Annotated[
        Literal["serial", "udp", "gateway"] | None,
        about(
            "How to reach the robots; by default serial, or the radio that they were flashed for"
        ),
    ] = None
    team: Annotated[str | None, about("The radio team to play with, as named by flash --team")] = (
        None
    )
    address: Annotated[
        tuple[str, ...],
        about("On Wi-Fi, call this address in place of the whole network; repeatable"),
    ] = ()
    gateway: Annotated[
        str | None,
        about("The serial port of the board that is the host's radio, if it is not found"),
    ] = None

    @property
    def programs(self) -> tuple[str, ...]:
        """The program's files as a tuple, even if `program` is a single name."""
        return (self.program,) if isinstance(self.program, str) else self.program or ()


def split_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split the options that were given into the checked fields of `Where`, and the rest."""
    fields = declarations(Where)
    given = {name: value for name, value in options.items() if value is not None}
    where = {name: fields[name].check(given.pop(name)) for name in fields if name in given}
    if files := where.get("program"):  # a log is resumed from any folder
        where["program"] = tuple(str(Path(file).absolute()) for file in files)
    return where, given
