"""Many recordings whose speakers are in question."""

import json
import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from . import _native
from ._compare import _filters, _population
from ._display import framed
from ._recording import Path, Sources, Table, several
from ._system import System, native


def audit(
    recordings: Sources, *, where: str | Iterable[str] = (), system: System | Path | None = None
) -> list[dict[str, Any]]:
    """The mistakes found in a population or an archive, each with its `kind`, `paths` and `speakers`."""
    return list(json.loads(_native.audit(several(recordings), json.dumps(_filters(where)), native(system))))


class Grouping:
    """Every pair's ratio, and the groups that are proposed. In Jupyter it shows as the page with the heat map."""

    def __init__(self, grouping: _native.Grouping) -> None:
        self._native = grouping

    @cached_property
    def data(self) -> dict[str, Any]:
        """Everything, laid out as `unguise group --json` prints it."""
        return dict(json.loads(self._native.json()))

    def _name(self, recording: int) -> str:
        return str(self.data["recordings"][recording]["id"])

    @cached_property
    def groups(self) -> list[list[str]]:
        """The recordings of each group, the largest first. One that joined no other is a group of its own."""
        return [[self._name(recording) for recording in members] for members in self.data["groups"]]

    @cached_property
    def table(self) -> Table:
        """One row a pair, with the first columns of `lrs.csv`. A refused pair's ratios are NaN."""
        pairs = self.data["pairs"]
        return {
            **{key: [self._name(pair[key]) for pair in pairs] for key in ("questioned", "suspect")},
            **{key: [pair.get(key, math.nan) for pair in pairs] for key in ("log10_lr", "log10_lr_unbounded")},
        }

    def save(self, folder: Path, *, force: bool = False) -> None:
        """Write `report.html`, `lrs.csv` and `groups.csv`. A folder that holds something needs `force`."""
        self._native.save(folder, force)

    def _repr_html_(self) -> str:
        return framed(self._native.html())

    def __repr__(self) -> str:
        return f"<Grouping: {len(self.data['recordings'])} recordings in {len(self.groups)} groups>"


def group(
    recordings: Sources,
    population: Sources,
    *,
    where: str | Iterable[str] = (),
    system: System | Path | None = None,
    disguise: str = "auto",
    one_speaker: bool = False,
) -> Grouping:
    """Weigh each two recordings against a `population`, and propose which are one person's."""
    people, choice = _population(population, where)
    given = [several(recordings), people]
    return Grouping(_native.group(given, json.dumps(choice), disguise, one_speaker, native(system)))
