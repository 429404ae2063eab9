"""Times each feature through the command line, Python and the workbench, at a usual size and at ten times that.

python xtask/interfaces.py --unguise target/release/unguise [--campplus CHECKPOINT.pt] [FEATURE...]

This Python must have the `unguise` package. Each run is a process of its own with an empty cache. A cell gives its
processor seconds and its peak memory in megabytes, at both sizes.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from series import Row, by_speaker, read, write

Ask = Callable[..., Any]
COLUMNS = ("path", "speaker", "sex", "condition")
# Speakers in the population of a case.
POPULATION = 18
# Speakers that a network is adapted on, of whom twelve must have enough speech.
ADAPTED = 14
# Twelve seconds of the corpus's Opus.
LONG_BYTES = 30_000
# A tenth of CREMA-D's clips, their usual size, and the name of its index.
CLIPS = 744
CLIP_BYTES = 80_000
INDEX = "1658cd342dff90010aa843eaeebd53610a08b1dc.zip"


@dataclass
class Job:
    """One piece of work as each interface is asked for it. An interface that lacks the feature has `None`."""

    command: str
    python: str | None
    workbench: Callable[[Ask], object] | None = None
    case: str = ""


def task(name: str, **more: str) -> Callable[[Ask], None]:
    def run(ask: Ask) -> None:
        ask("run", task=name, **more)
        while (progress := ask("status")["progress"])["running"]:
            time.sleep(0.2)
        if progress["error"]:
            raise RuntimeError(progress["error"])

    return run


def show_formants(ask: Ask) -> None:
    while not ask("view", path="long.wav")["done"]:
        time.sleep(0.2)
    ask("tile", path="long.wav", channel=1, start=0, step=0.01, formants=True)


class Mirror(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def mirror(folder: Path, clips: int) -> str:
    """Serves so many made-up `clips` in CREMA-D's layout on the loopback address, which it gives."""
    (folder / "AudioWAV").mkdir(parents=True)
    with zipfile.ZipFile(folder / INDEX, "w") as index:
        index.writestr("root/VideoDemographics.csv", "ActorID,Age,Sex\n1001,30,Male\n")
        for number in range(clips):
            name = f"AudioWAV/1001_S{number}_NEU_XX.wav"
            clip = os.urandom(CLIP_BYTES)
            (folder / name).write_bytes(clip)
            index.writestr(f"root/{name}", f"oid sha256:{hashlib.sha256(clip).hexdigest()}\nsize {CLIP_BYTES}\n")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Mirror, directory=str(folder)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


@dataclass
class Bench:
    unguise: Path
    data: Path
    folder: Path

    def start(self, command: list[Any]) -> "subprocess.Popen[str]":
        environment = {**os.environ, "UNGUISE_HOME": str(self.folder / "home")}
        with (self.folder / "log").open("w") as log:
            return subprocess.Popen(
                command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, stderr=log, text=True
            )

    def run(self, *words: object) -> None:
        self.measure(self.start([self.unguise, *map(str, words), "--force"]), (0,))

    def readers(self, start: int, count: int) -> list[Row]:
        """One recording of 12 s or more by each of a `count` of the background corpus's adults."""
        rows = read(self.data / "corpora/background/manifest.csv")
        adults = [row for row in rows if row["sex"] and int(row["age"] or 18) >= 18]
        long = [row for row in adults if Path(row["path"]).stat().st_size >= LONG_BYTES]
        return [own[0] for own in by_speaker(long).values()][start : start + count]

    def manifest(self, name: str, rows: list[Row]) -> None:
        write(self.folder / name, rows, COLUMNS)

    def altered(self, row: Row, *options: str) -> Row:
        path = self.folder / f"{row['speaker']}{''.join(options)}.wav"
        self.run("simulate", row["path"], path, *options)
        return {**row, "path": str(path)}

    def long_recording(self, minutes: int) -> None:
        files = sorted((self.data / "corpora/reference").glob("*/*.opus"))
        # Ogg files end to end are one recording.
        (self.folder / "all.opus").write_bytes(b"".join(file.read_bytes() for file in files))
        (self.folder / "part.csv").write_text(f"path,end\nall.opus,{60 * minutes}\n")
        self.run("convert", "part.csv", "long.wav")

    def measure(self, process: "subprocess.Popen[str]", statuses: tuple[int, ...]) -> tuple[float, float]:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in statuses:
            raise RuntimeError(f"{process.args!r} failed:\n{printed}{(self.folder / 'log').read_text()}")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024

    def serve(self, job: Job) -> tuple[float, float]:
        lists = '[[questioned]]\npath = "questioned.csv"\n[[known]]\npath = "known.csv"\n[population]\npath = "population.csv"'
        (self.folder / "CASE.toml").write_text(f'system = "builtin"\n{job.case}\n{lists}')
        server = self.start([self.unguise, "serve", self.folder, self.data, "--port", "0"])
        assert server.stdout and job.workbench
        address = server.stdout.readline().split()[-1]
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def ask(route: str, **question: object) -> Any:
            body = json.dumps({"case": str(self.folder / "CASE.toml"), **question}).encode()
            with opener.open(
                urllib.request.Request(address + route, body, {"Content-Type": "application/json"})
            ) as reply:
                return json.load(reply) if "json" in reply.headers["Content-Type"] else reply.read()

        try:
            job.workbench(ask)
        finally:
            server.terminate()
        return self.measure(server, (-15,))

    def time(self, job: Job, interface: str) -> tuple[float, float] | None:
        shutil.rmtree(self.folder / "home/cache", ignore_errors=True)
        if interface == "command":
            return self.measure(self.start([self.unguise, *job.command.split(), "--force"]), (0, 4))
        if interface == "python" and job.python:
            return self.measure(self.start([sys.executable, "-c", f"import unguise; unguise.{job.python}"]), (0,))
        return self.serve(job) if interface == "workbench" and job.workbench else None


def comparison(option: str, key: str, value: str | bool) -> Job:
    return Job(
        f"compare questioned.csv --suspect known.csv --population population.csv --system builtin --out out {option}",
        f"compare('questioned.csv', 'known.csv', 'population.csv', system='builtin', {key}={value!r}).save('out', force=True)",
        task("compare"),
        f"{key} = {json.dumps(value)}",
    )


def prepare(feature: str, times: int, bench: Bench) -> Job:
    """Writes the inputs of a `feature` at so many `times` its usual size."""
    known, call, *others = bench.readers(10 * POPULATION, 42)
    bench.manifest("questioned.csv", [call])
    bench.manifest("known.csv", [known])
    bench.manifest("population.csv", bench.readers(0, POPULATION))
    match feature:
        case "features" | "simulate" | "formants" | "speakers":
            bench.long_recording(3 * times)
        case "adapt":
            bench.manifest("population.csv", bench.readers(0, ADAPTED * times))
        case "pull":
            return Job(f"corpora pull crema --from {mirror(bench.folder / 'mirror', CLIPS * times)}", None)
        case "changed-suspect":
            bench.manifest("known.csv", [bench.altered(row, "--disguise", "high") for row in others[:times]])
        case "series":
            bench.manifest("questioned.csv", others[: 3 * times])
        case "group":
            bench.manifest("questioned.csv", others[: 4 * times])
        case "clones":
            real = bench.readers(0, POPULATION * times)
            clones = [{**bench.altered(row, "--pitch", "1"), "condition": "clone"} for row in real]
            bench.manifest("population.csv", real + clones)
        case _:
            bench.manifest("population.csv", bench.readers(0, POPULATION * times))
    return JOBS[feature]


JOBS = {
    "features": Job("features long.wav --out out.ark", "mfcc('long.wav')"),
    "simulate": Job("simulate long.wav out.wav --disguise high", "simulate('long.wav', disguise='high')"),
    "formants": Job("formants long.wav --out out.csv", "formants('long.wav')", show_formants),
    "speakers": Job(
        "speakers long.wav --out out.rttm",
        "speakers('long.wav')",
        lambda ask: ask("speakers", item={"path": "long.wav"}),
    ),
    "changed-suspect": comparison("--report-language de", "report_language", "de"),
    "series": comparison("--series", "series", True),
    "clones": comparison("--clone-possible", "clone_possible", True),
    "group": Job(
        "group questioned.csv --population population.csv --system builtin --out out",
        "group('questioned.csv', 'population.csv', system='builtin').save('out', force=True)",
        task("group"),
    ),
    "audit": Job("audit population.csv --system builtin", "audit('population.csv', system='builtin')", task("audit")),
    "validate": Job(
        "validate population.csv --system builtin --out out",
        "validation_document('population.csv', system='builtin').save('out', force=True)",
        task("validate"),
    ),
    "adapt": Job(
        "adapt population.csv --out out.system", "adapt('population.csv')", task("adapt", given="population.csv")
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", default=[*JOBS, "pull"])
    parser.add_argument("--unguise", type=Path, required=True)
    parser.add_argument("--campplus", type=Path, help="the checkpoint, without which `adapt` is left out")
    parser.add_argument("--data", type=Path, default=Path("../shared"))
    options = parser.parse_args()
    for feature in options.features:
        if feature == "adapt" and not options.campplus:
            continue
        cells: dict[str, list[str]] = {"command": [], "python": [], "workbench": []}
        for times in (1, 10):
            with tempfile.TemporaryDirectory() as folder:
                bench = Bench(options.unguise.resolve(), options.data.resolve(), Path(folder))
                if feature == "adapt":
                    bench.run("systems", "import", "campplus", options.campplus.resolve())
                job = prepare(feature, times, bench)
                for interface, cell in cells.items():
                    if cost := bench.time(job, interface):
                        cell.append(f"{cost[0]:.1f} s, {cost[1]:.0f} MB")
        print(f"| {feature} |", *(f"{'; '.join(cell)} |" for cell in cells.values()), flush=True)


if __name__ == "__main__":
    main()
