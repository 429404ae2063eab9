"""Comparisons and validations."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from . import _native
from ._display import Figure, framed
from ._native import UnguiseError
from ._recording import Path, Recording, Sources, Table, several
from ._system import System, native


class Findings:
    """What a comparison found. In Jupyter it shows as the report."""

    def __init__(self, findings: _native.Findings) -> None:
        self._native = findings

    @cached_property
    def data(self) -> dict[str, Any]:
        """Everything, laid out as in `findings.json`."""
        return dict(json.loads(self._native.json()))

    @cached_property
    def table(self) -> Table:
        """One row a pair, or a series and a suspect, with the first columns of `lrs.csv`. Refused ratios are NaN."""
        names = [recording["name"] for recording in self.data["questioned"]]
        pairs = self.data["comparisons"]
        if series := self.data.get("series"):
            names = [one["group"] or " + ".join(names[call] for call in one["calls"]) for one in series["callers"]]
            pairs = series["comparisons"]
        return {
            "questioned": [names[pair["questioned"]] for pair in pairs],
            "suspect": [self.data["suspects"][pair["suspect"]]["name"] for pair in pairs],
            **{key: [pair.get(key, math.nan) for pair in pairs] for key in ("log10_lr", "log10_lr_unbounded")},
            "disguise": [pair["hypotheses"][0]["disguise"] if pair.get("hypotheses") else None for pair in pairs],
            "refusal": [
                "{reason}; {remedy}".format(**pair["refusal"]) if "refusal" in pair else None for pair in pairs
            ],
            "verbal": [pair.get("verbal") for pair in pairs],
            "suspect_disguise": [
                pair["hypotheses"][0]["suspect_disguise"] if pair.get("hypotheses") else None for pair in pairs
            ],
            **{
                f"log10_lr_{key}": [pair["ratios"][key]["log10_lr"] if "ratios" in pair else math.nan for pair in pairs]
                for key in ("person", "clone")
            },
        }

    @property
    def log10_lr(self) -> float:
        """The ratio to report for the only pair. A refusal raises `UnguiseError` with its reason."""
        if len(self.table["refusal"]) != 1:
            raise UnguiseError(f"there are {len(self.table['refusal'])} pairs; their ratios are in `table`")
        if self.table["refusal"][0]:
            raise UnguiseError(f"the comparison was refused: {self.table['refusal'][0]}")
        return float(self.table["log10_lr"][0])

    def save(self, folder: Path, *, force: bool = False) -> None:
        """Write `report.html`, `findings.json` and `lrs.csv`. A folder that holds something needs `force`."""
        self._native.save(folder, force)

    def _repr_html_(self) -> str:
        return framed(self._native.html())

    def __repr__(self) -> str:
        outcomes = [
            refusal or verbal for refusal, verbal in zip(self.table["refusal"], self.table["verbal"], strict=True)
        ]
        return f"<Findings: {outcomes[0] if len(outcomes) == 1 else f'{len(outcomes)} pairs'}>"


def _filters(where: str | Iterable[str]) -> list[str]:
    return [where] if isinstance(where, str) else list(where)


def _population(population: Sources | None, where: str | Iterable[str]) -> tuple[list[Recording], dict[str, object]]:
    """Its recordings unless it is one path, and its table in a case file."""
    if isinstance(population, str | os.PathLike):
        return [], {"where": _filters(where), "path": os.fspath(population)}
    return [] if population is None else several(population), {"where": _filters(where)}


def compare(
    questioned: Sources,
    suspect: Sources | None = None,
    population: Sources | None = None,
    *,
    where: str | Iterable[str] = (),
    system: System | Path | None = None,
    **case: object,
) -> Findings:
    """Compare every questioned recording with every suspect, or run a `CASE.toml` that is given alone.

    Known recordings with no `speaker` are one person. With no `population`, the generic one is used, for screening.
    `where` filters it, as in "sex=m". Other keywords are those of a case file: `disguise`, `suspect_disguise`,
    `one_speaker`, `clone_possible`, `series`, `estimator`, `propositions`, `scale`, `reference`, `examiner`,
    `reviewer`, `date`, `notes`, `examiner_findings`, `report_language` and `letterhead`.
    """
    if suspect is None:
        if not isinstance(questioned, str | os.PathLike) or population is not None or where or case:
            raise TypeError("give the suspect's recordings, or else a case file alone")
        return Findings(_native.compare([[], [], []], "{}", questioned, native(system)))
    if unknown := {"format", "known"} & case.keys():
        raise TypeError(f"compare() takes no {unknown.pop()}")
    people, choice = _population(population, where)
    sides = [several(questioned), several(suspect), people]
    return Findings(
        _native.compare(sides, json.dumps({**case, "population": choice}, default=str), None, native(system))
    )


@dataclass(frozen=True)
class Validation:
    """A calibration's figures on a population. In Jupyter it shows as its Tippett plot."""

    eer: float
    cllr: float
    min_cllr: float
    data: dict[str, Any] = field(repr=False)
    tippett: Figure = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.tippett.svg


_SIMULATED = ("disguise", "line", "snr", "duration", "reverb", "background")


def _simulated(side: Mapping[str, object]) -> dict[str, object]:
    if unknown := side.keys() - set(_SIMULATED):
        raise TypeError(f"a side of a validation takes no {unknown.pop()}")
    return dict(side)


def _plain(value: Any) -> object:
    """A path or a NumPy number, as JSON holds it."""
    return os.fspath(value) if isinstance(value, os.PathLike) else value.item()


def validate(
    population: Sources,
    *,
    where: str | Iterable[str] = (),
    system: System | Path | None = None,
    disguise: str | None = None,
    line: str | None = None,
    snr: int | None = None,
    duration: int | None = None,
    reverb: float | None = None,
    background: Path | None = None,
    suspect: Mapping[str, object] | None = None,
    same_day: bool = False,
) -> Validation:
    """Measure a system on a population, with the questioned side in a disguise, line, noise, duration and room.

    `background` is a recording whose pauses are the noise. `suspect` sets the known side by the same six names, as in
    `{"disguise": "high"}`. A population that can calibrate nothing raises `UnguiseError`.
    """
    questioned = dict(zip(_SIMULATED, (disguise, line, snr, duration, reverb, background), strict=True))
    sides = {"questioned": _simulated(questioned), "known": _simulated(suspect or {})}
    scenario = json.dumps({"sides": sides, "same_day": same_day}, default=_plain)
    text, svg = _native.validate(several(population), json.dumps({"where": _filters(where)}), scenario, native(system))
    data = json.loads(text)
    return Validation(data["eer"], data["cllr"], data["min_cllr"], data, Figure(svg))
