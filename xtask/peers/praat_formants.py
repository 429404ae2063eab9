"""Praat's formants by Burg's method, with its standard settings, for comparison.

usage: praat_formants.py (FILE.wav CEILING)...     writes FILE.formants beside each, as time and F1 to F3 with 0 for
                                                   none, and prints the processor seconds spent tracking
"""

import sys
import time
from pathlib import Path

import numpy as np
import parselmouth


def main() -> None:
    spent = 0.0
    for path, ceiling in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        sound = parselmouth.Sound(path)
        start = time.process_time()
        formants = sound.to_formant_burg(time_step=0.01, maximum_formant=float(ceiling))
        spent += time.process_time() - start
        tracks = [parselmouth.praat.call(formants, "To Matrix", number).values[0] for number in (1, 2, 3)]
        np.savetxt(Path(path).with_suffix(".formants"), np.column_stack([formants.xs(), *tracks]), fmt="%.4f")
    print(spent)


if __name__ == "__main__":
    main()
