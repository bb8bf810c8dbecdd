import numba
import numpy as np
import pytest

from lexibot.simulator.jit.bridge import handle, unwrap
from lexibot.simulator.jit.compiler import compiled
from lexibot.simulator.jit.layout import Image
from lexicore.generator import Generator


def _draw(image, seed, drawn):
    generator = unwrap(image)
    generator.seed(seed, 0)
    for i in range(len(drawn)):
        drawn[i] = generator.below(1000)


@pytest.fixture
def draws_rightly(tmp_path, monkeypatch):
    """Call it to compile a small function as a new process would, and compare it with CPython."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))

    def call():
        generator, drawn = Generator(), np.zeros(20, np.int64)
        image = Image(generator)
        compiled.__wrapped__(_draw, image.layout)(handle(image.layout, image.memory), 7, drawn)
        generator.seed(7, 0)
        return list(drawn) == [generator.below(1000) for _ in drawn]

    return call


@pytest.fixture
def compilations():
    """A list that grows whenever numba compiles."""
    with numba.core.event.install_recorder("numba:compile") as recorder:
        yield recorder.buffer
