"""Workers on a dask.distributed cluster. A task carries its experiment, so they need no files."""

import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import msgspec

import lexibot
from lexibot.errors import BadInput, LexibotError, Notice
from lexibot.games.experiment import Experiment
from lexibot.rules.sources import passed_fact
from lexibot.simulator.batches import ENGINES_KEPT, Task, Workers
from lexibot.simulator.engine import Engine, Played
from lexibot.sweeps.cells import SIMULATOR, definitions, results_key
from lexibot.util import trust
from lexibot.util.extras import require

CONNECT_SECONDS = 10
REMOTE_SECONDS = 0.5  # long enough to hide the scheduler's delays


def _release(experiment: Experiment) -> bytes:
    """What a worker must share with this machine, besides the cell's key."""
    return msgspec.json.encode([lexibot.__version__, definitions(experiment)], order="sorted")


@lru_cache(ENGINES_KEPT)
def _engine(release: bytes, encoded: bytes) -> Engine:
    """On a worker: the engine for a task."""
    task = msgspec.json.decode(encoded, type=Task)
    for part in task.experiment.parts:
        if part.rule.source:  # whoever can send a task can run any code anyway
            trust.assume(passed_fact(part.rule.source))
    if (_release(task.experiment), results_key(task.experiment, SIMULATOR)) != (release, task.key):
        raise LexibotError(
            f"a worker has other code (Lexibot {lexibot.__version__}) than this machine;"
            " install the same Lexibot on all of them"
        )
    return Engine(task.experiment, curve=task.curve)


def _play(release: bytes, encoded: bytes, seeds: range) -> Played:
    return _engine(release, encoded).play_for(REMOTE_SECONDS, seeds)


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._executor = client.get_executor(pure=False)

    def count(self) -> int:
        threads: int = sum(self._client.nthreads().values())
        if not threads:
            warnings.warn(f"waiting for a worker to join {self._address}", Notice, stacklevel=1)
        return threads

    def expect(self, tasks: Iterable[Task]) -> None:
        """Each worker compiles for itself."""

    def submit(self, task: Task, seeds: range) -> Future[Played]:
        encoded = msgspec.json.encode(task)
        future: Future[Played] = self._executor.submit(
            _play, _release(task.experiment), encoded, seeds
        )
        return future


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    """Dask plays a lost worker's batches again elsewhere, and they give the same records."""
    distributed = require("distributed", "dask")
    try:
        distributed.comm.get_address_host_port(address)  # a client would hang on a bad one
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError:
        raise BadInput(f"{address!r} is no scheduler's address, like tcp://HOST:8786") from None
    except OSError:
        raise LexibotError(
            f"no Dask scheduler answers at {address}; check the address that it printed"
        ) from None

    with client:
        try:
            yield _Cluster(client, address)
        except distributed.KilledWorker:
            raise LexibotError(
                "workers died again and again on one batch; see their logs"
            ) from None
        except (CancelledError, ImportError, OSError, RuntimeError) as error:
            raise LexibotError(
                f"the cluster at {address} failed ({error!r:.200}); check that its scheduler"
                " is up, and that Lexibot is installed there and on each worker"
            ) from None
