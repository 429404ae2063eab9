"""Validation documents."""

import json
import os
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from . import _native
from ._compare import _filters
from ._display import framed
from ._recording import Path, Sources, several
from ._system import System, native


class ValidationDocument:
    """A method held against a laboratory's criteria. In Jupyter it shows as the document."""

    def __init__(self, document: _native.ValidationDocument) -> None:
        self._native = document

    @cached_property
    def data(self) -> dict[str, Any]:
        """Everything, laid out as in `validation.json`."""
        return dict(json.loads(self._native.json()))

    @property
    def passed(self) -> bool:
        """Whether every condition meets every criterion."""
        return bool(self.data["passed"])

    def save(self, folder: Path, *, force: bool = False) -> None:
        """Write `report.html`, `validation.json` and `figures.csv`. A folder that holds something needs `force`."""
        self._native.save(folder, force)

    def _repr_html_(self) -> str:
        return framed(self._native.html())

    def __repr__(self) -> str:
        verdicts = [condition["passed"] for condition in self.data["conditions"]]
        return f"<ValidationDocument: {sum(verdicts)} of {len(verdicts)} conditions pass>"


def _plain(value: Any) -> object:
    """A NumPy number as a number, and a path or a date as text."""
    return value.item() if hasattr(value, "item") else str(value)


def validation_document(
    population: Sources,
    plan: Path | None = None,
    *,
    test: Sources | None = None,
    where: str | Iterable[str] = (),
    system: System | Path | None = None,
    **keys: object,
) -> ValidationDocument:
    """Validate a system in each condition of a plan, by cross-validation and on a `test` set of other speakers.

    Give the plan's file, or its keys as keywords: `questioned=[{"line": "gsm"}]`, `known`, `criteria={"cllr": 0.5}`,
    `report_language` and so on. A population that can calibrate nothing raises `UnguiseError`.
    """
    if plan is not None and keys:
        raise TypeError(f"give a plan's file or its keys, not both: {next(iter(keys))}")
    choice: dict[str, object] = {"where": _filters(where)}
    if isinstance(population, str | os.PathLike):
        choice["path"] = os.fspath(population)
    sets = [[] if "path" in choice else several(population), [] if test is None else several(test)]
    text = json.dumps(keys, default=_plain)
    return ValidationDocument(_native.validation_document(sets, json.dumps(choice), text, plan, native(system)))
