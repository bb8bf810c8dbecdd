"""Chooses the bench that the options ask for, and imports no other."""

from lexibot.benches import Bench
from lexibot.errors import BadInput
from lexibot.settings.where import Where


def open_bench(where: Where) -> Bench:
    if where.program and where.on != "micropython":
        raise BadInput("--program goes with --on micropython; boards get theirs from `flash`")
    if where.port and where.on not in (None, "boards"):
        raise BadInput(f"--port names boards, so it does not go with --on {where.on}")
    if where.on == "radio":
        from lexibot.benches.radio import RadioBench

        return RadioBench(where)
    for option in ("team", "address", "gateway"):
        if getattr(where, option):
            raise BadInput(f"--{option} is for robots on a radio; add --on radio")
    if where.link == "gateway" or (where.link == "udp" and where.on != "micropython"):
        others = " or --on micropython" if where.link == "udp" else ""
        raise BadInput(f"--link {where.link} needs --on radio{others}")
    if where.port or where.on == "boards" or (where.robot and where.on is None):
        from lexibot.benches.boards import BoardBench

        return BoardBench(where)
    if where.robot:
        raise BadInput("--robot picks among flashed robots; use it with --on boards or --on radio")
    if where.link == "udp":
        from lexibot.benches.loopback import LoopbackBench

        return LoopbackBench(where)
    if where.on == "micropython":
        from lexibot.benches.processes import ProcessBench

        return ProcessBench(where.program)
    from lexibot.benches.virtual import VirtualBench

    return VirtualBench()
