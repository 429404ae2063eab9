"""Recordings, from files, from samples and from other toolkits' embeddings."""

import json
import math
import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import UnguiseError

Path: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = dict[str, Any]


class Audio(NamedTuple):
    """One channel of samples, with full scale at ±1 if they are floats, and their rate in hertz."""

    samples: NDArray[Any]
    rate: int


def numbers(values: ArrayLike, what: str) -> NDArray[Any]:
    """The values as an array, which must hold real numbers, and some."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{what} must be real numbers, not {array.dtype}")
    if array.size == 0:
        raise UnguiseError(f"{what} are empty")
    return array


def _samples(values: ArrayLike, channel: int | None) -> NDArray[np.float32]:
    """One channel as floats. Integers span their type's range, as they do in a WAV file."""
    array = numbers(values, "the samples")
    if array.ndim == 2 and min(array.shape) <= 32 < max(array.shape):
        channels = array if array.shape[0] < array.shape[1] else array.T
        if channel is None and len(channels) > 1:
            raise UnguiseError(f"the samples have {len(channels)} channels; say which, as Recording(..., channel=1)")
        array = channels[_index(channel, len(channels))]
    elif array.ndim != 1:
        raise UnguiseError(f"the samples have shape {array.shape}, which is not one channel or a few")
    else:
        _index(channel, 1)
    if array.dtype.kind == "f":
        return np.ascontiguousarray(array, dtype=np.float32)
    if array.dtype.itemsize > 4:
        raise TypeError(f"samples of {array.dtype} have no usual full scale; give floats, or 8, 16 or 32 bits")
    half = 2.0 ** (8 * array.dtype.itemsize - 1)
    return np.ascontiguousarray(array / half - (array.dtype.kind == "u"), dtype=np.float32)


def _is_empty(cell: object) -> bool:
    """Whether a table's cell is empty, which pandas marks by NaN."""
    return cell is None or str(cell) == "" or (isinstance(cell, float) and math.isnan(cell))


def _index(channel: int | None, present: int) -> int:
    if channel is not None and not 1 <= channel <= present:
        raise UnguiseError(f"the samples have {present} channel(s), so there is no channel {channel}")
    return (channel or 1) - 1


class Recording:
    """A file, or samples at a `rate`, with the part of it to take and what is known of it.

    `channel` counts from 1, and `start`, `end` and `regions` are in seconds. An `annotation` file gives the regions of
    the speaker with the `label`. Any other keyword is a column of a manifest, such as `speaker`, `session` or `sex`.
    """

    def __init__(
        self,
        source: Path | Audio | ArrayLike | None = None,
        rate: int | None = None,
        *,
        embedding: ArrayLike | None = None,
        name: str | None = None,
        channel: int | None = None,
        start: float | None = None,
        end: float | None = None,
        regions: Iterable[tuple[float, float]] = (),
        annotation: Path | None = None,
        **labels: object,
    ) -> None:
        self.path: str | None = None
        self.samples: NDArray[np.float32] | None = None
        self.embedding: NDArray[np.float32] | None = None
        if (source is None) == (embedding is None):
            raise TypeError("a recording needs either its audio or an embedding")
        if embedding is not None:
            self.embedding = np.ascontiguousarray(numbers(embedding, "an embedding's numbers"), dtype=np.float32)
            if self.embedding.ndim != 1:
                raise UnguiseError(f"an embedding has shape {self.embedding.shape}, and must be one vector")
        elif isinstance(source, str | os.PathLike):
            self.path = os.fspath(source)
        elif source is not None:
            given: Any = source
            if _is_audio(given):
                given, rate = given
            if rate is None or rate != int(rate) or not 0 < rate < 2**32:
                raise UnguiseError("samples need their rate in whole hertz, as in Audio(samples, 16000)")
            self.samples, rate, channel = _samples(given, channel), int(rate), None
        self.rate, self.name, self.channel, self.start, self.end = rate, name, channel, start, end
        self.regions = [(float(start), float(end)) for start, end in regions]
        self.annotation = annotation
        self.labels = {key: str(value) for key, value in labels.items() if not _is_empty(value)}

    def __repr__(self) -> str:
        return f"<Recording {self.name or self.path or 'in memory'} {self.labels}>"


Source: TypeAlias = Path | Audio | Recording | tuple[ArrayLike, int]
Sources: TypeAlias = Source | Iterable[Source]


def _is_audio(source: object) -> bool:
    return isinstance(source, tuple) and len(source) == 2 and isinstance(source[1], int | float | np.number)


def one(source: Source | ArrayLike, rate: int | None = None) -> Recording:
    """The source as a `Recording`."""
    return source if isinstance(source, Recording) else Recording(source, rate)  # type: ignore[arg-type]


def several(sources: Sources, what: str = "recordings") -> list[Recording]:
    """The sources as a list, which must not be empty."""
    single = isinstance(sources, str | os.PathLike | Recording | np.ndarray) or _is_audio(sources)
    listed: list[Any] = [sources] if single else list(sources)  # type: ignore[arg-type]
    if not listed:
        raise UnguiseError(f"no {what} were given")
    return [one(source) for source in listed]


def recordings(sources: Sources) -> list[Recording]:
    """Every recording of some folders or manifests, in the order that `System.embed` uses, with its `labels`."""
    found = []
    for source in several(sources):
        if source.path is None:
            found.append(source)
            continue
        for name, fields, embedding in json.loads(_native.list_recordings([source])):
            part = {"channel": fields["channel"], "start": fields["start_s"], "end": fields["end_s"]}
            path = None if embedding else os.path.abspath(fields["path"])
            found.append(Recording(path, embedding=embedding, name=name, regions=fields["regions_s"], **part))
            found[-1].labels = fields["labels"]
    return found


def embeddings(vectors: ArrayLike, **columns: Sequence[object]) -> list[Recording]:
    """Another toolkit's embeddings, one a row, as recordings. Each keyword is a column, such as `speaker` or `name`."""
    matrix = np.atleast_2d(numbers(vectors, "the embeddings"))
    cells: dict[str, list[Any]] = {key: list(column) for key, column in columns.items()}
    for key, column in cells.items():
        if len(column) != len(matrix) or isinstance(columns[key], str):
            raise UnguiseError(f"`{key}` must have one value for each of the {len(matrix)} embeddings")
    return [Recording(embedding=row, **{key: cells[key][index] for key in cells}) for index, row in enumerate(matrix)]
