from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tools.bench import compiling, coordinator, logs, pico, simulator
from tools.bench.rows import Row


def _pico_rows(uf2: Path) -> Iterator[Row]:
    ours, belay = pico.exchanges_per_second(uf2)
    yield Row("Two emulated Picos, logging on", "exchanges/s", ours, "Belay", belay)
    ours, bytecode = pico.step_microseconds(uf2)
    yield Row("One robot's step at 8×8, emulated Pico", "µs", ours, "all in bytecode", bytecode)
    for what, held, limit in (
        ("Firmware's heap", pico.heap_bytes, pico.CABLED_KB),
        ("A hostless robot's heap", pico.hostless_heap_bytes, pico.HOSTLESS_KB),
    ):
        yield Row(f"{what} at 16×16, emulated Pico", "KB", held(uf2) / 1024, "target", limit)


@click.command()
@click.option(
    "--uf2", type=click.Path(exists=True, path_type=Path), help="MicroPython for the Pico."
)
def main(uf2: Path | None) -> None:
    print("| | Lexibot | Yardstick | | Ratio |\n|---|--:|---|--:|--:|")
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        parts = simulator, compiling, coordinator, logs
        for row in chain.from_iterable(part.rows(scratch) for part in parts):
            print(row, flush=True)
    for row in _pico_rows(uf2) if uf2 else ():
        print(row, flush=True)


main()
