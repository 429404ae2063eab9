"""The figures of docs/series.md, measured through the command line.

python xtask/series.py audit|group|series --unguise target/release/unguise --system campplus --out DIR
"""

import argparse
import csv
import itertools
import json
import math
import random
import statistics
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Row = dict[str, str]
KINDS = ("stray", "two_people", "two_names", "wrong_sex", "copy", "little_speech")


def read(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return [{**row, "path": str(path.parent / row["path"])} for row in csv.DictReader(file)]


def write(path: Path, rows: list[Row], columns: tuple[str, ...]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


def by_speaker(rows: list[Row]) -> dict[str, list[Row]]:
    people = defaultdict(list)
    for row in rows:
        people[row["speaker"]].append(dict(row))
    return dict(sorted(people.items()))


@dataclass
class Bench:
    unguise: str
    system: str
    data: Path
    out: Path

    def run(self, *words: object) -> Any:
        command = [self.unguise, *map(str, words), "--json", "--force"]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    def manifest(self, rows: list[Row], *columns: str) -> Path:
        return write(self.out / f"{self.system}.csv", rows, columns)

    def weigh(self, *words: object) -> Any:
        population = self.data / "benchmarks/simulated/male/population.csv"
        return self.run(*words, "--population", population, "--system", self.system, "--out", self.out / self.system)

    def calls(self) -> dict[str, list[Row]]:
        """The men's calls with 7 to 14 s of speech and a ratio of 22 dB or more, which share their calibrations."""
        folder = self.data / "benchmarks/simulated/male"
        facts = self.run("inspect", folder / "questioned.csv")
        usual = {one["path"] for one in facts if 7 <= one["net_speech_s"] < 14 and one["snr_db"] >= 22}
        return by_speaker([{**row, "session": "1"} for row in read(folder / "key.csv") if row["path"] in usual])


def plant(kind: str, people: dict[str, list[Row]], rng: random.Random, bench: Bench) -> list[Row]:
    """Takes one or two of the `people`, and gives their rows with one fault. Those at fault are marked."""
    name = rng.choice([name for name, rows in people.items() if len(rows) >= 3])
    own = people.pop(name)
    if kind in ("stray", "two_people"):
        other = people.pop(rng.choice([name for name, rows in people.items() if rows[0]["sex"] == own[0]["sex"]]))
        faulty = [{**row, "speaker": name} for row in (rng.sample(other, 1) if kind == "stray" else other)]
    elif kind == "two_names":
        half = len(own) // 2
        own, faulty = own[:half], [{**row, "speaker": f"{name}-again"} for row in own[half:]]
    elif kind == "wrong_sex":
        own, faulty = [], [{**row, "sex": "m" if row["sex"] == "f" else "f"} for row in own]
    elif kind == "copy":
        copy = bench.out / f"{name}-copy.wav"
        bench.run("simulate", own[0]["path"], copy, "--line", "gsm")
        faulty = [{**own[0], "path": str(copy), "start": "1"}]
    else:
        faulty = [{**own.pop(), "end": "2"}]
    return own + [{**row, "fault": kind} for row in faulty]


def audit(bench: Bench) -> None:
    for corpus in ("crema", "reference"):
        everyone = by_speaker(read(bench.data / "corpora" / corpus / "manifest.csv"))
        found: Counter[str] = Counter()
        false: Counter[str] = Counter()
        files = 0
        for seed in range(10):
            people = dict(itertools.islice(everyone.items(), 40))
            rng = random.Random(seed)
            faults = [plant(kind, people, rng, bench) for kind in KINDS * 2]
            rows = [row for own in [*faults, *people.values()] for row in own]
            files += len(rows)
            manifest = bench.manifest(rows, "path", "speaker", "sex", "session", "start", "end")
            findings = bench.run("audit", manifest, "--system", bench.system)
            for kind, own in zip(KINDS * 2, faults, strict=True):
                faulty = tuple(row["path"] for row in own if "fault" in row)
                hits = [
                    one for one in findings if one["kind"] == kind and any(p.startswith(faulty) for p in one["paths"])
                ]
                found[kind] += bool(hits)
                findings = [one for one in findings if one not in hits[:1]]
            false.update(one["kind"] for one in findings)
        print(corpus, "found of 20:", dict(found), f"false in {files} files:", dict(false))


def group(bench: Bench) -> None:
    people = bench.calls()
    normal = {name: [row for row in rows if row["condition"] == "normal"] for name, rows in people.items()}
    able = [name for name, rows in people.items() if normal[name] and len(rows) >= 4]
    for seed in range(6):
        rng = random.Random(seed)
        rows = []
        for name in rng.sample(able, 6):
            rows += normal[name] + rng.sample([row for row in people[name] if row not in normal[name]], 2)
        groups = bench.weigh("group", bench.manifest(rows, "path", "session"))["groups"]
        pairs = [rows[a]["speaker"] == rows[b]["speaker"] for one in groups for a, b in itertools.combinations(one, 2)]
        print(f"draw {seed + 1}: {sum(pairs)} of 18 true pairs, {pairs.count(False)} false", flush=True)


def cllr(trials: list[tuple[bool, float]]) -> float:
    def cost(same: bool) -> float:
        return statistics.mean(math.log2(1 + 10 ** (-lr if same else lr)) for own, lr in trials if own == same)

    return (cost(True) + cost(False)) / 2


def series(bench: Bench) -> None:
    rng = random.Random(0)
    rows: list[Row] = []
    for name, own in bench.calls().items():
        rng.shuffle(own)
        rows += [{**row, "group": f"{name}/{index // 3}"} for index, row in enumerate(own[: len(own) // 3 * 3])]
    suspects = bench.data / "benchmarks/simulated/male/suspects.csv"
    manifest = bench.manifest(rows, "path", "session", "group")
    findings = bench.weigh("compare", manifest, "--suspect", suspects, "--suspect-disguise", "none", "--series")
    names = [suspect["name"] for suspect in findings["suspects"]]
    single = {(pair["questioned"], pair["suspect"]): pair.get("log10_lr", 0.0) for pair in findings["comparisons"]}
    by_voice = defaultdict(list)
    for (call, suspect), lr in single.items():
        by_voice[rows[call]["condition"]].append((rows[call]["speaker"] == names[suspect], lr))
    trials: dict[tuple[str, str], list[tuple[bool, float]]] = defaultdict(list)
    costs = {voice: cllr(own) for voice, own in by_voice.items()}
    for pooled in findings["series"]["comparisons"]:
        calls = findings["series"]["callers"][pooled["questioned"]]["calls"]
        lrs = [single[call, pooled["suspect"]] for call in calls]
        best = min(calls, key=lambda call: costs[rows[call]["condition"]])
        ways = {
            "series": pooled.get("log10_lr", 0.0),
            "best voice": single[best, pooled["suspect"]],
            "product": sum(lrs),
        }
        for part in (
            "all",
            "disguised" if all(rows[call]["condition"] != "normal" for call in calls) else "one normal",
        ):
            for way, lr in ways.items():
                trials[part, way].append((rows[best]["speaker"] == names[pooled["suspect"]], lr))
    print("refused:", sum("refusal" in pooled for pooled in findings["series"]["comparisons"]))
    for key, ratios in sorted(trials.items()):
        innocent = [lr for same, lr in ratios if not same]
        misleading = f"{sum(lr >= 1 for lr in innocent)} of {len(innocent)} innocent get 10, the highest {10 ** max(innocent):.0f}"
        print(*key, f"{len(ratios) - len(innocent)} series, Cllr {cllr(ratios):.3f};", misleading)


def main() -> None:
    measurements = {"audit": audit, "group": group, "series": series}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurement", choices=measurements)
    parser.add_argument("--unguise", default="unguise")
    parser.add_argument("--system", default="builtin")
    parser.add_argument("--data", type=Path, default=Path("../shared"))
    parser.add_argument("--out", type=Path, default=Path("target/series"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    measurements[options.measurement](
        Bench(options.unguise, options.system, options.data.resolve(), options.out.resolve())
    )


if __name__ == "__main__":
    main()
