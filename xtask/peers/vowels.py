"""Vowels with known formants: those that a published table gives for each of its speakers, from a source and a filter.

usage: vowels.py FOLDER [TABLE]     writes a WAV file for each speaker and noise, and prints a line of JSON for each vowel
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from parselmouth.praat import call
from scipy.io import wavfile
from scipy.signal import lfilter

Samples = NDArray[np.float64]

RATE = 16_000
VOWEL_S, PAUSE_S = 0.25, 0.08
# The ends of a vowel are not scored.
EDGE_S = 0.05
F0S = range(90, 301, 30)
CEILINGS = {"m": 5000, "w": 5500, "c": 8000}
# The vowels' level over the noise's in decibels, and the power of the frequency by which the noise's amplitude falls.
NOISES = {"clean": (60, 0.0), "white-30": (30, 0.0), "white-20": (20, 0.0), "pink-20": (20, 0.5), "pink-10": (10, 0.5)}


def table(name: str) -> pd.DataFrame:
    """One of the tables that Praat holds, with each speaker's first token of each vowel."""
    head, *rows = (line.split("\t") for line in call(call(f"Create formant table ({name})"), "List", "no").splitlines())
    tokens = pd.DataFrame(rows, columns=head).astype({"F1": float, "F2": float, "F3": float})
    return tokens.drop_duplicates(["Speaker", "Vowel"])


def source(f0: float, open_share: float, rng: np.random.Generator) -> Samples:
    """The slope of a glottal flow t² - t³, with a falling and unsteady F0. Made at four times the rate."""
    count = int(4 * RATE * VOWEL_S)
    wander = np.interp(np.arange(count), np.linspace(0, count, 25), rng.normal(0, 0.005, 25))
    phase = np.cumsum(f0 * (np.linspace(1.04, 0.96, count) + wander)) / (4 * RATE) % 1 / open_share
    slope = np.where(phase < 1, 2 * phase - 3 * phase**2, 0)
    return np.fft.irfft(np.fft.rfft(slope)[: count // 8 + 1])


def vowel(samples: Samples, formants: list[float], rng: np.random.Generator) -> Samples:
    for hz in formants:
        radius = np.exp(-np.pi * (50 + 0.03 * hz + 6e-6 * hz**2) * rng.uniform(0.7, 1.5) / RATE)
        samples = lfilter([1], [1, -2 * radius * np.cos(2 * np.pi * hz / RATE), radius**2], samples)
    fade = np.minimum(1, np.minimum(np.arange(len(samples)), np.arange(len(samples))[::-1]) / (0.02 * RATE))
    return np.pad(fade * samples / samples.std(), (int(PAUSE_S * RATE), 0))


def speech(formants: Samples, f0: float, rng: np.random.Generator) -> Samples:
    """One speaker's vowels. The formants above the third are those of a tube that has the speaker's mean F3."""
    spacing = formants[:, 2].mean() / 2.5
    open_share = rng.uniform(0.4, 0.7)
    vowels = []
    for lower in formants:
        fourth = max(3.5 * spacing * rng.uniform(0.95, 1.05), lower[2] + 0.45 * spacing)
        higher = np.arange(4.5 * spacing, RATE / 2, spacing) * rng.uniform(0.97, 1)
        vowels.append(vowel(source(f0, open_share, rng), [*lower, fourth, *higher], rng))
    return np.concatenate(vowels)


def noise(count: int, level_db: float, fall: float, rng: np.random.Generator) -> Samples:
    hz = np.maximum(np.fft.rfftfreq(count, 1 / RATE), 50)
    samples = np.fft.irfft(np.fft.rfft(rng.normal(size=count)) / hz**fall, count)
    return np.asarray(samples / samples.std() * 10 ** (-level_db / 20))


def main(folder: str, name: str = "Peterson & Barney 1952") -> None:
    rng = np.random.default_rng(1952)
    for index, (_, own) in enumerate(table(name).groupby("Speaker", sort=False)):
        group = own["Type"].iloc[0]
        f0 = F0S[index % len(F0S)]
        formants = own[["F1", "F2", "F3"]].to_numpy()
        samples = speech(formants, f0, rng)
        for label, (level_db, fall) in NOISES.items():
            path = Path(folder) / f"{index}-{label}.wav"
            wavfile.write(path, RATE, (0.05 * (samples + noise(len(samples), level_db, fall, rng))).astype(np.float32))
            for number, (vowel_name, truth) in enumerate(zip(own["Vowel"], formants.tolist(), strict=True)):
                start_s = number * (PAUSE_S + VOWEL_S) + PAUSE_S
                frames = round(100 * (start_s + EDGE_S)), round(100 * (start_s + VOWEL_S - EDGE_S))
                row = {"file": path.name, "ceiling_hz": CEILINGS[group], "group": group, "name": vowel_name}
                print(json.dumps({**row, "noise": label, "f0_hz": f0, "frames": frames, "formants_hz": truth}))


if __name__ == "__main__":
    main(*sys.argv[1:])
