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
        about("Robots in this process (the default), MicroPython processes, or flashed boards"),
    ] = None
    port: Annotated[tuple[str, ...], about("A board's serial port; once for each robot")] = ()
    robot: Annotated[
        tuple[str, ...], about("Pick a robot by its name; once for each, with the sender first")
    ] = ()
    program: Annotated[
        tuple[str, ...] | str | None,
        about("On micropython, try this program; repeat it for its modules"),
    ] = ()
    wait: Annotated[
        float, Meta(ge=0, le=86_400), about("Seconds to wait for a lost robot before stopping")
    ] = 60.0
    link: Annotated[
        Literal["serial", "udp", "gateway"] | None,
        about("How to reach MicroPython processes (serial) or a radio team (as it was flashed)"),
    ] = None
    team: Annotated[str | None, about("On radio, the team whose key to use")] = None
    address: Annotated[
        tuple[str, ...], about("On Wi-Fi, call HOST[:PORT] in place of the whole network")
    ] = ()
    gateway: Annotated[str | None, about("The gateway's serial port, if it is not found")] = None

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
