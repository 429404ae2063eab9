"""Forensic voice comparison with validated likelihood ratios.

Wherever recordings are asked for, give a path (an audio file, a folder or a manifest), an `Audio`, a `Recording`, or a
list of those. Tables come back as dictionaries of columns, which `pandas.DataFrame` takes. Repairs and other notes go
to the logger `unguise`.
"""

from . import _native
from ._archive import Grouping, audit, group
from ._audio import formants, load_audio, mfcc, pitch, simulate, speakers
from ._compare import Findings, Validation, compare, validate
from ._display import Figure
from ._native import UnguiseError, set_threads
from ._recording import Audio, Recording, embeddings, recordings
from ._scores import Calibration, Evaluation, calibrate, evaluate
from ._system import System, adapt, train
from ._validation import ValidationDocument, validation_document

__version__ = _native.VERSION
__all__ = [
    "Audio",
    "Calibration",
    "Evaluation",
    "Figure",
    "Findings",
    "Grouping",
    "Recording",
    "System",
    "UnguiseError",
    "Validation",
    "ValidationDocument",
    "adapt",
    "audit",
    "calibrate",
    "compare",
    "embeddings",
    "evaluate",
    "formants",
    "group",
    "load_audio",
    "mfcc",
    "pitch",
    "recordings",
    "set_threads",
    "simulate",
    "speakers",
    "train",
    "validate",
    "validation_document",
]
