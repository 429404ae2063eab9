"""The figures and the calibration of any system's scores."""

import json
import math
import os
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._display import Figure, framed
from ._native import UnguiseError
from ._recording import Path, Table, numbers


def _systems(scores: ArrayLike) -> list[NDArray[np.float64]]:
    """One column for each system."""
    array = numbers(scores, "the scores").astype(np.float64, copy=False)
    if array.ndim not in (1, 2):
        raise UnguiseError(f"the scores have shape {array.shape}, which is neither trials nor trials × systems")
    if np.isnan(array).any():
        raise UnguiseError(f"the score of trial {np.argwhere(np.isnan(array))[0][0] + 1} is NaN")
    return [np.ascontiguousarray(column) for column in array.reshape(len(array), -1).T]


def _column(values: ArrayLike, count: int, what: str) -> NDArray[Any]:
    array = np.asarray(values)
    if array.shape != (count,):
        raise UnguiseError(f"the {what} have shape {array.shape}, and there are {count} trials")
    return array


def _same(labels: ArrayLike | None, count: int) -> NDArray[np.bool_]:
    array = _column([] if labels is None else labels, count, "labels")
    target, other = (1, 0) if array.dtype.kind in "biuf" else ("target", "nontarget")
    same = np.asarray(array == target)
    if not (known := same | (array == other)).all():
        raise UnguiseError(f"the label {array[~known][0]!r} is neither {target!r} nor {other!r}")
    return same


def _coded(values: ArrayLike | None, count: int, what: str) -> tuple[NDArray[np.uint32], list[str]]:
    """A number for each trial, and the names that the numbers count."""
    if values is None:
        return np.empty(0, np.uint32), []
    codes: dict[object, int] = {}
    numbered = (codes.setdefault(value, len(codes)) for value in _column(values, count, what).tolist())
    return np.fromiter(numbered, np.uint32, count), [str(name) for name in codes]


@dataclass(frozen=True)
class Evaluation:
    """The figures of some scores. Rates are fractions. In Jupyter it shows as a page with all its plots."""

    eer: float
    cllr: float
    min_cllr: float
    min_dcf: float
    actual_dcf: float
    data: dict[str, Any] = field(repr=False)
    figures: dict[str, Figure] = field(repr=False)
    html: str = field(repr=False)

    @property
    def table(self) -> Table:
        """One row for all the trials, then one for each group."""
        rows = [("all", self.data), *self.data["groups"].items()]
        keys = ("targets", "nontargets", "eer", "cllr", "min_cllr", "min_dcf", "actual_dcf")
        return {"group": [name for name, _ in rows], **{key: [_figure(row, key) for _, row in rows] for key in keys}}

    def _repr_html_(self) -> str:
        return framed(self.html)


def _figure(row: dict[str, Any], key: str) -> float:
    """JSON has no infinity, and a one-sided group has no figures."""
    if row.get(key) is None:
        return math.inf if "eer" in row else math.nan
    return row[key]  # type: ignore[no-any-return]


def evaluate(
    scores: ArrayLike | Path,
    labels: ArrayLike | Path | None = None,
    *,
    by: ArrayLike | None = None,
    speakers: ArrayLike | None = None,
    prior: float = 0.01,
) -> Evaluation:
    """Judge natural-log likelihood ratios, or any scores by their EER and minimum costs.

    `labels` are booleans, or "target" and "nontarget". `by` gives each trial's group, and `speakers` its enrolled
    speaker, over whom intervals are resampled. For a file of scores, `labels` is its key and `by` a column's name.
    """
    if isinstance(scores, str | os.PathLike):
        file = json.dumps({"path": scores, "key": labels, "by": by}, default=os.fspath)
        found = _native.evaluate(file, np.empty(0), np.empty(0, bool), [_coded(None, 0, "")] * 2, prior)
    else:
        column, *others = _systems(scores)
        if others:
            raise UnguiseError(f"the scores have shape {np.shape(scores)}, and must be one a trial")
        coded = [_coded(speakers, len(column), "speakers"), _coded(by, len(column), "groups")]
        found = _native.evaluate(None, column, _same(np.asarray(labels), len(column)), coded, prior)
    data = json.loads(found[0])
    eer, cllr, min_cllr, min_dcf, dcf = (
        _figure(data, key) for key in ("eer", "cllr", "min_cllr", "min_dcf", "actual_dcf")
    )
    return Evaluation(eer, cllr, min_cllr, min_dcf, dcf, data, {name: Figure(svg) for name, svg in found[2]}, found[1])


@dataclass(frozen=True)
class Calibration:
    """Turns scores into likelihood ratios. `json` is the text that `unguise calibrate --model` reads."""

    json: str

    @property
    def data(self) -> dict[str, Any]:
        """Its `model`, its `cllr` on the trials fitted, and its `cross_validated_cllr`."""
        return dict(json.loads(self.json))

    def log10_lr(self, scores: ArrayLike) -> NDArray[np.float64]:
        """The base-10 log ratios of scores laid out as those that were fitted."""
        return _native.apply_calibration(self.json, _systems(scores))

    def llr(self, scores: ArrayLike) -> NDArray[np.float64]:
        """The same in natural logs, which `evaluate` takes."""
        return self.log10_lr(scores) * math.log(10)


def calibrate(
    scores: ArrayLike,
    labels: ArrayLike,
    *,
    method: str = "logistic",
    speakers: ArrayLike | None = None,
    prior: float = 0.5,
) -> Calibration:
    """Fit "logistic", "pav" or "bi-gaussian" calibration. Scores of trials × systems are fused.

    With each trial's enrolled speaker in `speakers`, the cross-validation leaves out whole speakers.
    """
    columns = _systems(scores)
    count = len(columns[0])
    owners = np.arange(count, dtype=np.uint32) if speakers is None else _coded(speakers, count, "speakers")[0]
    return Calibration(_native.calibrate(columns, _same(labels, count), owners, method, prior))
