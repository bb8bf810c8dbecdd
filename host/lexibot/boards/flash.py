"""Putting the firmware on boards, and taking it off again."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from lexibot.boards import mpremote
from lexibot.boards.build import compiled
from lexibot.boards.contents import Delivery
from lexibot.boards.firmware import current_build
from lexibot.boards.install_plan import BOOT, Changes, installation, restoration
from lexibot.boards.inventory import look_at, survey
from lexibot.boards.microbit import install as microbit
from lexibot.boards.microbit.bundle import Bundle
from lexibot.boards.microbit.files import OLDEST, Microbit, change
from lexibot.boards.microbit.order import Order
from lexibot.boards.names import check_name, new_name
from lexibot.boards.programs import Files, listed
from lexibot.boards.prompt import Approach, NoPrompt
from lexibot.boards.radio_setup import RadioSetup, confirm_radio, connector_of
from lexibot.errors import BadInput, LexibotError
from lexibot.links import LinkLost
from lexibot.links.connection import RobotFailed
from lexibot.links.discovery import describe, greet
from lexibot.links.families import MICROBIT, MICROBIT_V1, family_of
from lexibot.links.ports import Port, attached_ports, named_ports, true_name
from lexibot.links.serial import InUse, SerialLink
from lexibot.util import shell
from lexibot.util.cross_compiler import require_sound_compiler
from lexibot.util.outputs import Output
from lexibot.util.threads import at_once
from lexicore.wire.paths import PROGRAM

START_SECONDS = 20.0
TURN_SECONDS = 8.0  # longer than another Lexibot takes to look at a board

T = TypeVar("T")


@dataclass
class Flashed:
    """What `flash` or `restore` did to one board."""

    port: str
    name: str | None = None
    kind: str | None = None
    micropython: str | None = None
    build: str | None = None  # as the running firmware gave it
    changed: bool = False
    rule: str | None = None  # the only one that a micro:bit holds
    program: str | None = None
    hooks: list[str] = field(default_factory=list)  # that the running firmware found in it
    backed_up: list[str] = field(default_factory=list)  # the user's files, now in the backup
    archive: str | None = None  # on this computer, if the board has no room for the backup
    restored: list[str] = field(default_factory=list)
    skipped: str | None = None  # why the board was left alone
    error: str | None = None


class FlashFailed(LexibotError):
    """Some boards failed. The others were finished."""

    def __init__(self, boards: list[Flashed]) -> None:
        first, *more = [board.error for board in boards if board.error]
        super().__init__(f"{first} ({len(more)} more failed)" if more else first)
        self.boards = boards


def flash(
    port: str | Iterable[str] = (),
    *,
    all: bool = False,
    name: str | Iterable[str] = (),
    game: str | None = None,
    rule: Files = (),
    program: Files = (),
    led: int | None = None,
    radio: RadioSetup | None = None,
    clean: bool = False,
) -> list[Flashed]:
    """Install the firmware on the given ports or, by default, on the attached boards.

    Among several boards, one that runs another program is left alone unless `all` is set. A board
    keeps its name, and unless `clean` is set the rules, program and set-up of earlier flashes.
    Of several files in `program`, the first is the program, and the others are its modules.
    A micro:bit holds one rule: `rule`, which may be a built-in's name, or the default of `game`.
    """
    names = [name] if isinstance(name, str) else list(name)
    for given in names:
        check_name(given)
    extras = {"program": listed(program), "radio": radio, "--led": led is not None}
    order = Order(game, rule, [option for option, given in extras.items() if given])
    delivery = Delivery(order.rule_files, program, led, radio)
    require_sound_compiler()  # before any board is stopped
    jobs = _choose(port, all)
    _vet_microbits(jobs, order)
    _check_names(names, jobs)
    loose = [path for path in delivery.sources if "/" not in path]
    _attempt(lambda job: job.survey(PROGRAM, *loose), jobs)
    _vet_microbits(jobs, order)  # now also those without a USB id
    _assign_names(names, [job for job in jobs if not job.result.skipped])
    _attempt(lambda job: job.install(delivery, order, clean), jobs)
    return _results(jobs)


def write_hex(
    path: str | Path, *, name: str | None = None, game: str | None = None, rule: Files = ()
) -> Flashed:
    """Write an image of MicroPython and the firmware, to drag onto a micro:bit's drive."""
    if name is not None:
        check_name(name)
    bundle = Order(game, rule).bundle
    output = Output(path, microbit.HEX)
    name = name or new_name(())
    microbit.write_image(output, bundle, name)
    return Flashed(
        str(path), name, MICROBIT.name, microbit.IMAGE_RELEASE, current_build(), True, bundle.label
    )


def restore(port: str | Iterable[str] = (), *, all: bool = False) -> list[Flashed]:
    """Remove the firmware, and put back the files that it replaced. Name and tables stay."""
    jobs = _choose(port, all)
    _attempt(_Job.survey, jobs)
    _attempt(_Job.restore, jobs)
    return _results(jobs)


class _Job:
    """The work on one board."""

    board: mpremote.Survey | Microbit

    def __init__(self, port: Port) -> None:
        self.port = port
        self.result = Flashed(port.device, kind=port.kind.name)
        if not port.writable and port.named:
            raise BadInput(port.hindrance)
        if not port.writable:
            self.result.skipped = port.hindrance

    def in_turn(self, use: Callable[..., T], *arguments: object) -> T:
        """Call a function that opens the port, as soon as that is free."""
        deadline = time.monotonic() + TURN_SECONDS
        while time.monotonic() < deadline:
            with suppress(InUse):
                return use(self.port.device, *arguments)
            time.sleep(0.1)
        raise InUse(self.port.device)

    def survey(self, *names: str) -> None:
        try:
            self.board = self.in_turn(survey, self.port.kind, (BOOT, *names))
        except NoPrompt as error:
            raise LexibotError(f"{error}; {self.port.steps}") from None
        if isinstance(self.board, Microbit):
            self.port = replace(self.port, kind=MICROBIT_V1 if self.board.is_v1 else MICROBIT)
        self.result.name = self.board.config.get("name") or None
        self.result.kind = self.board.machine
        self.result.micropython = self.board.micropython

    def install(self, delivery: Delivery, order: Order, clean: bool) -> None:
        board, result = self.board, self.result
        if isinstance(board, Microbit):
            self.install_bundle(board, order.bundle)
            return
        earlier = ({}, ()) if clean else (board.config, board.files.keys() & board.written.keys())
        sources, config, kept = delivery.added_to(*earlier)
        if objection := self.objection(config.get("radio")):
            self.restart()
            raise LexibotError(objection)
        config |= {"name": result.name, "build": current_build()}
        files = compiled(sources, board.mpy, hostless="hostless" in (config.get("radio") or ()))
        changes = installation(board, files, config, kept)
        self.apply(changes, board.approach)
        result.backed_up = changes.moved
        self.port.remember()
        self.confirm()

    def install_bundle(self, board: Microbit, bundle: Bundle) -> None:
        result = self.result
        if board.version < OLDEST:
            self.restart()
            raise LexibotError(f"MicroPython {board.micropython} is too old; {self.port.steps}")
        done = microbit.install(partial(self.in_turn, change), board, bundle, result.name or "")
        result.changed, result.backed_up, result.archive = done.changed, done.moved, done.archive
        result.rule = bundle.label
        self.confirm()

    def objection(self, radio: dict[str, Any] | None) -> str | None:
        """Why this board, or its MicroPython, cannot be a robot with that radio."""
        connector = connector_of(radio)
        oldest = family_of(self.board.machine).oldest.get(connector)
        if oldest is None:
            return f"it has no {connector}; choose another radio, or use an ESP32"
        if self.board.version < oldest:
            return (
                f"MicroPython {self.board.micropython} is too old: over {connector} this board"
                f" needs {oldest[0]}.{oldest[1]} or later; {self.port.steps}"
            )
        return None

    def restore(self) -> None:
        if isinstance(self.board, Microbit):
            done, result = microbit.restore(partial(self.in_turn, change), self.board), self.result
            result.changed, result.restored, result.backed_up = done.changed, done.moved, done.left
        elif self.board.written or self.board.backups:
            changes = restoration(self.board)
            self.apply(changes, self.board.approach)
            self.result.restored, self.result.backed_up = changes.moved, changes.left
        self.port.forget()
        self.restart()

    def apply(self, changes: Changes, approach: Approach) -> None:
        if not changes.calls:
            return
        try:
            self.in_turn(mpremote.execute, changes.calls, approach)
        except mpremote.Refused:
            with suppress(LexibotError, LinkLost):
                self.in_turn(mpremote.execute, [mpremote.call("tidy")], approach)
                self.restart()
            raise
        self.result.changed = True

    def restart(self) -> None:
        """Reset the board softly: a hard reset may bring it back under another port name."""
        with closing(self.in_turn(SerialLink)) as link:
            link.revive()
            link.receive(0.1)  # closing discards what has not been sent

    def confirm(self) -> None:
        with closing(self.in_turn(SerialLink)) as link:
            link.revives = True
            link.revive()
            try:
                robot = describe(link, greet(link, START_SECONDS), START_SECONDS)
                confirm_radio(link, robot.name)
            except (LinkLost, RobotFailed):
                raise LexibotError(
                    "the firmware was copied, but does not answer;"
                    f" to see why, run `mpremote connect {shell.command(link.address)}`"
                    " and press Ctrl-D"
                ) from None
        if (robot.name, robot.build) != (self.result.name, current_build()):
            raise LexibotError(
                f"it answers as {robot.name}, build {robot.build}; check its boot.py"
            )
        self.result.build = robot.build
        if robot.program:
            self.result.program, self.result.hooks = robot.program.file, list(robot.program.hooks)
        if robot.program and robot.program.problem:
            raise LexibotError(f"the firmware runs, but not the program: {robot.program.problem}")


def _choose(devices: str | Iterable[str], everything: bool) -> list[_Job]:
    named = named_ports(devices)
    if named and everything:
        raise BadInput("give --port or --all, not both")
    jobs = [_Job(port) for port in named or attached_ports()]
    chosen = [job for job in jobs if not job.result.skipped]
    if not chosen:
        hint = (
            "no board was recognised; name its port with --port, or if it has none, check that"
            f" the cable carries data; {Port('PORT').steps}"
        )
        raise LexibotError(jobs[0].result.skipped if jobs else hint)
    if len(chosen) > 1 and not (named or everything):
        for job, board in zip(chosen, at_once(look_at, (job.port for job in chosen)), strict=True):
            if board.state == "silent":
                job.result.skipped = board.advice
    return jobs


def _vet_microbits(jobs: Sequence[_Job], order: Order) -> None:
    """Refuse what a micro:bit cannot do. One that was merely found among others is skipped."""
    active = [job for job in jobs if not (job.result.skipped or job.result.error)]
    for job in active:
        if job.port.kind == MICROBIT_V1:
            refusal = job.port.hindrance
        elif job.port.kind == MICROBIT and order.refusal:
            refusal = f"{job.port.device}: {order.refusal}"
        else:
            continue
        ends_all = job.port.named or len(active) == 1
        _attempt(_Job.restart, [j for j in (active if ends_all else [job]) if j.result.micropython])
        if ends_all:
            raise BadInput(refusal)
        job.result.skipped = refusal


def _check_names(names: Sequence[str], jobs: Sequence[_Job]) -> None:
    if not names:
        return
    ports = [job.port for job in jobs if not job.result.skipped]
    if len(names) != len(ports) or len(set(names)) < len(names):
        raise BadInput(
            f"give each board a --name of its own, in the order of --port; there are {len(ports)}"
        )
    ours = {true_name(port.device) for port in ports}
    others = [port for port in attached_ports() if true_name(port.device) not in ours]
    for other in at_once(look_at, others):
        if other.name in names:
            raise BadInput(f"the robot on {other.port} is already named {other.name}")


def _assign_names(names: Sequence[str], jobs: Sequence[_Job]) -> None:
    """Name every board. Of two with one name, as after copying files, the first keeps it."""
    taken = {job.result.name for job in jobs if job.result.name}
    seen = set()
    for place, job in enumerate(jobs):
        if job.result.error:
            continue
        if names:
            job.result.name = names[place]
        elif job.result.name is None or job.result.name in seen:
            job.result.name = new_name(taken)
        seen.add(job.result.name)


def _attempt(step: Callable[[_Job], None], jobs: Iterable[_Job]) -> None:
    """Take a step on all boards at once. One that fails drops out, and the others go on."""

    def attempt(job: _Job) -> None:
        try:
            step(job)
        except LinkLost as error:
            job.result.error = str(error)
        except LexibotError as error:
            job.result.error = f"the board on {job.port.device}: {error}"

    at_once(attempt, [job for job in jobs if not (job.result.skipped or job.result.error)])


def _results(jobs: Iterable[_Job]) -> list[Flashed]:
    results = [job.result for job in jobs]
    if any(result.error for result in results):
        raise FlashFailed(results)
    return results
