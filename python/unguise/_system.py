"""Systems: finding them, training them, and scoring with them."""

from __future__ import annotations

import json
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._recording import Path, Sources, Table, several


class System:
    """`builtin`, an installed system such as `campplus`, or a file. With no name, the best that is installed."""

    def __init__(self, name: Path | System | _native.System | None = None) -> None:
        if isinstance(name, System):
            name = name._native
        if not isinstance(name, _native.System):
            name = _native.System.find(None if name is None else os.fspath(name))
        self._native: _native.System = name

    @classmethod
    def for_embeddings(cls, dim: int) -> System:
        """Cosine scoring of another toolkit's embeddings of `dim` numbers. `train` can make a PLDA for them."""
        return cls(_native.System.for_embeddings(dim))

    @property
    def facts(self) -> dict[str, Any]:
        """Its `name`, its `sha256` and a description of its `engines`."""
        return dict(json.loads(self._native.facts()))

    def embed(self, recordings: Sources, *, all_frames: bool = False) -> NDArray[np.float32]:
        """One row a recording. With `all_frames`, speech detection is skipped."""
        values, dim = self._native.embed(several(recordings), all_frames)
        return values.reshape(-1, dim)

    def score(
        self, enrol: Sources, test: Sources, *, cohort: Sources | None = None, trials: Path | None = None
    ) -> Table:
        """Uncalibrated scores as the columns `enrol`, `test`, `score` and, where it is known, `label`.

        Recordings with one `speaker` are enrolled together. All pairs are scored, unless a list of `trials` is given.
        """
        others = [] if cohort is None else several(cohort)
        names, places, scores, same = self._native.score(several(enrol), several(test), others, trials)
        enrolled, tested = (np.array(side, dtype=object)[place] for side, place in zip(names, places, strict=True))
        table: Table = {"enrol": enrolled, "test": tested, "score": scores}
        if same is not None:
            table["label"] = np.array(["nontarget", "target"], dtype=object)[same.astype(np.uint8)]
        return table

    def save(self, path: Path, *, force: bool = False) -> None:
        """Write its file. One that is already there is replaced only with `force`."""
        self._native.save(path, force)

    def __reduce__(self) -> tuple[Any, ...]:
        return _decode, (self.facts["name"], self._native.bytes())

    def __repr__(self) -> str:
        return f"<System {self.facts['name']}: {'; '.join(self.facts['engines'])}>"


def _decode(name: str, content: bytes) -> System:
    return System(_native.System.decode(name, content))


def native(system: System | Path | None) -> _native.System | None:
    """The system that an argument names, if it names one."""
    return None if system is None else System(system)._native


def train(recordings: Sources, recipe: Path, *, keep_cache: bool = False) -> System:
    """Train a system by a named recipe or a recipe file. After an interruption, the same call resumes.

    The recipe `embeddings` trains a PLDA back end on another toolkit's embeddings.
    """
    return System(_native.train(several(recordings), os.fspath(recipe), None, keep_cache))


def adapt(recordings: Sources, system: System | Path = "campplus", **options: float | list[float]) -> System:
    """Fine-tune CAM++ on these speakers, with the keys of an adaptation's recipe as keywords. Nothing is installed.

    The result's `facts["adaptation"]` holds its figures on the speakers that were held out, before and after.
    """
    return System(_native.adapt(several(recordings), System(system)._native, json.dumps(options)))
