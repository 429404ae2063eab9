"""Praat's autocorrelation F0, for comparison.

usage: praat_pitch.py FILE.wav...     writes FILE.f0 beside each, as time and F0, and prints the seconds spent tracking
"""

import sys
import time
from pathlib import Path

import numpy as np
import parselmouth


def main() -> None:
    spent = 0.0
    for path in map(Path, sys.argv[1:]):
        sound = parselmouth.Sound(str(path))
        start = time.process_time()
        pitch = sound.to_pitch_ac(time_step=0.01, pitch_floor=75, pitch_ceiling=600)
        spent += time.process_time() - start
        np.savetxt(path.with_suffix(".f0"), np.column_stack([pitch.xs(), pitch.selected_array["frequency"]]))
    print(spent)


if __name__ == "__main__":
    main()
