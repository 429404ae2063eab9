"""One recording to arrays. It may be a path, an `Audio`, a `Recording`, or bare samples with their `rate`."""

import json
import os

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._recording import Audio, Path, Source, Table, one


def load_audio(source: Source, rate: int | None = None) -> Audio:
    """The samples that an analysis takes in, resampled to `rate` if that is given."""
    return Audio(*_native.load_audio(one(source), rate))


def mfcc(source: Source | ArrayLike, rate: int | None = None, *, recipe: Path | None = None) -> NDArray[np.float32]:
    """Frames × features: Kaldi's 13 default MFCCs without dither, or the features of a `recipe`."""
    values, dim = _native.features(one(source, rate), None if recipe is None else os.fspath(recipe))
    return values.reshape(-1, dim)


def pitch(
    source: Source | ArrayLike, rate: int | None = None, *, floor: float | None = None, ceiling: float | None = None
) -> Table:
    """The columns `time` and `f0`, every 10 ms, with an F0 of 0 where the speech is unvoiced.

    The speaker's range is found first. With a `floor` or a `ceiling` in hertz, the method is Praat's instead.
    """
    time, f0 = _native.pitch(one(source, rate), floor, ceiling)
    return {"time": time, "f0": f0}


def formants(source: Source | ArrayLike, rate: int | None = None) -> Table:
    """The columns `time` and `f1` to `f4`, every 10 ms, in hertz, with NaN where a formant was not measured."""
    time, (f1, f2, f3, f4) = _native.formants(one(source, rate))
    return {"time": time, "f1": f1, "f2": f2, "f3": f3, "f4": f4}


def speakers(source: Source | ArrayLike, rate: int | None = None, *, count: int | None = None) -> Table:
    """Who speaks when: the `start`, `end` and `label` of each turn. Without a `count`, as many people as clearly differ."""
    turns = _native.speakers(one(source, rate), count)
    return {name: np.array([turn[place] for turn in turns]) for place, name in enumerate(["start", "end", "label"])}


def simulate(
    source: Source | ArrayLike,
    rate: int | None = None,
    *,
    disguise: str | None = None,
    strength: float = 0.5,
    pitch: float | None = None,
    formants: float | None = None,
    reverb: float | None = None,
    snr: float | None = None,
    line: str | None = None,
) -> Audio:
    """The recording through a disguise, a room, noise and a line, in that order.

    `strength` is from 0 to 1. `pitch` and `formants` are in semitones, `reverb` in seconds and `snr` in decibels.
    """
    shifts = {"strength": strength, "pitch_semitones": pitch, "formant_semitones": formants}
    simulation = {"disguise": disguise, "line": line, "decay_s": reverb, "snr_db": snr, **shifts}
    return Audio(*_native.simulate(one(source, rate), json.dumps(simulation, default=float, allow_nan=False)))
