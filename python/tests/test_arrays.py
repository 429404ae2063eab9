"""Arrays of every usual kind go in, bad ones raise, and long calls leave Python alive."""

import signal
import threading

import numpy as np
import pytest
import unguise
from conftest import EXAMPLE, speak
from unguise import Recording, UnguiseError

WHOLE = (speak(1, 1) * 20000).astype(np.int16)
SAMPLES = WHOLE / 32768


@pytest.mark.parametrize(
    "samples",
    [
        WHOLE,
        WHOLE.astype(">i2"),
        WHOLE.astype(np.int32) << 16,
        (WHOLE + 32768.0).astype(np.uint16),
        SAMPLES.astype(np.float32),
        SAMPLES[:, None],
        SAMPLES[None],
        np.repeat(SAMPLES, 2)[::2],
        list(SAMPLES),
    ],
)
def test_dtypes_and_layouts_give_one_result(samples):
    assert np.array_equal(unguise.mfcc(samples, 8000), unguise.mfcc(SAMPLES, 8000))


def test_a_channel_is_taken_from_either_axis():
    both = np.stack([0 * SAMPLES, SAMPLES])
    for layout in (both, both.T):
        assert np.array_equal(unguise.mfcc(Recording(layout, 8000, channel=2)), unguise.mfcc(SAMPLES, 8000))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: unguise.mfcc([], 8000), UnguiseError, "empty"),
        (lambda: unguise.pitch(np.r_[SAMPLES[:4000], np.nan], 8000), UnguiseError, "0.500 s is NaN"),
        (lambda: unguise.mfcc(np.zeros((400, 400)), 8000), UnguiseError, r"shape \(400, 400\)"),
        (lambda: unguise.mfcc(np.zeros((400, 2)), 8000), UnguiseError, "2 channels"),
        (lambda: unguise.mfcc(SAMPLES), UnguiseError, "need their rate"),
        (lambda: unguise.mfcc(SAMPLES, 8), UnguiseError, "its rate is 8 Hz"),
        (lambda: unguise.mfcc(SAMPLES + 0j, 8000), TypeError, "real numbers"),
        (lambda: unguise.load_audio("nowhere.wav"), FileNotFoundError, "nowhere.wav"),
        (lambda: unguise.simulate(SAMPLES, 8000, disguise="robot"), UnguiseError, "robot"),
        (lambda: unguise.simulate(SAMPLES, 8000, pitch=99), UnguiseError, "`pitch` must be"),
        (lambda: unguise.System().embed([]), UnguiseError, "no recordings"),
        (lambda: unguise.evaluate([1, np.nan], [True, False]), UnguiseError, "trial 2 is NaN"),
        (lambda: unguise.evaluate([1, 2], [True]), UnguiseError, "there are 2 trials"),
        (lambda: unguise.evaluate([1, 2], [1, 2]), UnguiseError, "neither 1 nor 0"),
        (lambda: unguise.calibrate([1, 2], [1, 1]), UnguiseError, "no different-speaker"),
        (lambda: unguise.compare((SAMPLES[:9000], 8000), (SAMPLES, 8000)).log10_lr, UnguiseError, "refused"),
        (lambda: unguise.compare((SAMPLES, 8000), (SAMPLES, 8000), examinr="E"), UnguiseError, "examinr"),
    ],
)
def test_bad_input_raises(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_other_threads_run_and_ctrl_c_stops_a_call():
    # The timer can fire only while the GIL is free. The call itself would take many minutes.
    many = [unguise.Recording(EXAMPLE / "synthetic-interview-1.opus")] * 20_000
    # A shell starts a background job with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        unguise.train(many, "gmm-ubm")


def vectors(speakers, takes, seed):
    voices = np.array([np.random.default_rng(speaker).normal(size=24) for speaker in speakers]).repeat(takes, axis=0)
    found = voices + np.random.default_rng([seed, 1]).normal(0, 0.6, voices.shape)
    return unguise.embeddings(found, speaker=np.repeat(speakers, takes), session=list(range(takes)) * len(speakers))


def test_other_toolkits_embeddings_reach_a_report(folder):
    population, suspects, calls = vectors(range(40), 2, 1), vectors([50, 51], 2, 2), vectors([50], 1, 3)
    for system in (None, unguise.train(vectors(range(100, 300), 3, 4), "embeddings")):
        findings = unguise.compare(calls, suspects, population, system=system)
        assert findings.table["log10_lr"][0] > 1 and findings.table["log10_lr"][1] < 0
        assert unguise.validate(population, system=system).eer < 0.05
    findings.save("out")
    assert "Only embeddings were given" in (folder / "out/report.html").read_text()
    for bad, words in ((np.ones(23), "has 23 numbers"), (np.full(24, np.nan), "not finite")):
        with pytest.raises(UnguiseError, match=words):
            unguise.compare(unguise.embeddings(bad), suspects, population)
    with pytest.raises(UnguiseError, match="the system takes audio"):
        unguise.compare(calls, suspects, population, system="builtin")
