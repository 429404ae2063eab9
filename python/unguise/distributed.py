"""Training and embedding on a Dask cluster. Install it with `pip install "unguise[distributed]"`.

Every worker must have the same version of unguise, and see the recordings and the client's `UNGUISE_HOME` under the
same paths. The Rust library cuts the work, computes it and merges it in a fixed order; this module only carries bytes.
So the system does not depend on the number of workers, nor on a task that Dask runs again.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from distributed import Client
from numpy.typing import NDArray

from . import _native
from ._recording import Path, Recording, Sources, several
from ._recording import recordings as listed
from ._system import System

__all__ = ["embed", "train"]


def _in_order(client: Client, work: Callable[..., Any], tasks: Iterable[Any], *shared: Any) -> Iterator[Any]:
    """The results of the tasks. Only a few for each of the cluster's threads are in flight, or held, at once."""
    pending: deque[Any] = deque()
    room = 0
    try:
        for index, task in enumerate(tasks):
            if index % 16 == 0:
                room = 2 + 2 * sum(client.nthreads().values())
            pending.append(client.submit(work, task, *shared, pure=False))
            while len(pending) >= room:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        client.cancel(list(pending))


def _work(task: bytes) -> bytes:
    return _native.work(task)


def _embed(part: list[Recording], system: System, all_frames: bool) -> NDArray[np.float32]:
    return system.embed(part, all_frames=all_frames)


def train(client: Client, recordings: Sources, recipe: Path, *, keep_cache: bool = False) -> System:
    """As `unguise.train`, with the features and the sums of every pass computed by the client's workers."""

    def run(tasks: list[bytes]) -> Iterator[bytes]:
        return _in_order(client, _work, tasks)

    return System(_native.train(several(recordings), os.fspath(recipe), run, keep_cache))


def embed(
    client: Client, system: System, recordings: Sources, *, all_frames: bool = False, batch: int = 64
) -> NDArray[np.float32]:
    """As `System.embed`, with `batch` recordings to a task."""
    every = listed(recordings)
    parts = (every[start : start + batch] for start in range(0, len(every), batch))
    # As a task's result rather than scattered data, the system can be made again if its worker dies.
    shared = client.submit(System, system, pure=False)
    return np.concatenate(list(_in_order(client, _embed, parts, shared, all_frames)))
