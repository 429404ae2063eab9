"""Python and the command line give the same numbers."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
import unguise
from conftest import EXAMPLE, command

CALL = EXAMPLE / "synthetic-call.wav"
INTERVIEWS = sorted(EXAMPLE.glob("*.opus"))


def test_a_case(folder):
    printed = json.loads(command("compare", EXAMPLE / "case.toml", "--json"))
    findings = unguise.compare(EXAMPLE / "case.toml")
    assert findings.data["comparisons"] == printed["comparisons"]
    # Samples in memory are the same evidence as their file.
    given = unguise.compare(CALL, [unguise.load_audio(path) for path in INTERVIEWS], where="sex=m", examiner="<b>")
    assert given.log10_lr == findings.log10_lr == printed["comparisons"][0]["log10_lr"]
    assert "<iframe" in given._repr_html_() and "<b>" not in given._repr_html_()
    findings.save("saved")
    assert "Agrees exactly" in command("replay", "saved")
    assert list(pd.DataFrame(findings.table))[:6] == list(pd.read_csv("saved/lrs.csv"))[:6]


def test_audio(folder):
    command("simulate", CALL, "old.wav", "--disguise", "old", "--line", "amr", "--snr", "20")
    assert np.array_equal(
        unguise.simulate(CALL, disguise="old", line="amr", snr=20).samples, unguise.load_audio("old.wav").samples
    )
    track = json.loads(command("pitch", CALL, "--json"))
    assert np.array_equal(unguise.pitch(CALL)["f0"], np.float32(track["f0"]))
    tracks = json.loads(command("formants", CALL, "--json"))
    for name, column in unguise.formants(CALL).items():
        assert np.array_equal(column, np.array(tracks[name], column.dtype), equal_nan=True)
    turns = json.loads(command("speakers", CALL, "--count", "2", "--json"))
    found = {name: list(column) for name, column in unguise.speakers(CALL, count=2).items()}
    assert turns and found == {name: [turn[name] for turn in turns] for name in turns[0]}
    with pytest.raises(unguise.UnguiseError, match="from 1 to 12"):
        unguise.speakers(CALL, count=0)
    command("features", CALL, "--out", "call.ark")
    frames = unguise.mfcc(*unguise.load_audio(CALL))
    assert frames.shape[1] == 13 and (folder / "call.ark").read_bytes().endswith(frames.tobytes())


def test_training_scoring_and_validation(corpus, folder):
    speakers = corpus / "speakers"
    command("train", speakers, "--recipe", corpus / "small.toml", "--out", "theirs.system")
    system = pickle.loads(pickle.dumps(unguise.train(speakers, corpus / "small.toml")))
    system.save("ours.system")
    assert (folder / "ours.system").read_bytes() == (folder / "theirs.system").read_bytes()

    command("embed", speakers, "--system", "ours.system", "--out", "all.npy")
    assert np.array_equal(system.embed(unguise.recordings(speakers)), np.load("all.npy"))
    command("score", "--enrol", speakers, "--test", speakers, "--system", "ours.system", "--out", "scores.csv")
    scores = pd.read_csv("scores.csv", dtype={"enrol": str, "score": np.float32})
    assert pd.DataFrame(system.score(speakers, speakers)).to_dict() == scores.to_dict()

    printed = json.loads(command("validate", speakers, "--system", "ours.system", "--line", "gsm", "--json"))
    assert unguise.validate(speakers, system=system, line="gsm").cllr == printed["cllr"]

    scores = pd.read_csv("scores.csv")
    evaluation = unguise.evaluate(scores.score, scores.label, speakers=scores.enrol)
    assert (
        evaluation.data
        == unguise.evaluate("scores.csv").data
        == json.loads(command("evaluate", "scores.csv", "--json"))
    )
    assert evaluation.figures["det"]._repr_svg_().startswith("<svg")
    command("calibrate", "scores.csv", "--method", "bi-gaussian", "--out", "ratios.csv")
    ratios = unguise.calibrate(scores.score, scores.label, method="bi-gaussian").log10_lr(scores.score)
    assert np.array_equal(ratios, pd.read_csv("ratios.csv").log10_lr)


def test_saving_never_replaces_an_input(corpus, folder):
    labels = folder / "lrs.csv"
    labels.write_text("start,end,label\n0,1,caller\n")
    findings = unguise.compare(unguise.Recording(CALL, annotation=labels), INTERVIEWS)
    with pytest.raises(unguise.UnguiseError, match="is an input"):
        findings.save(folder, force=True)
    assert labels.read_text().endswith("caller\n")
    manifest = folder / "few.csv"
    manifest.write_text("path\n" + "".join(f"{corpus}/speakers/{speaker}/0.wav\n" for speaker in range(3)))
    (folder / "gmm.toml").write_text("[front_end]\nrate_hz = 8000\n[ubm]\ngaussians = 8\niterations = 1\n[map]")
    with pytest.raises(unguise.UnguiseError, match="is an input"):
        unguise.train(manifest, "gmm.toml").save(manifest, force=True)
