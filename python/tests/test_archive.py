"""Audits, groups and series."""

import numpy as np
import unguise


def made_up(voices, takes, seed):
    """Embeddings of each of the `voices`, named by the voice and the take."""
    rng = np.random.default_rng(seed)
    return [
        unguise.Recording(
            embedding=(np.random.default_rng(voice).normal(size=64) + rng.normal(0, 0.6, 64)).astype("float32"),
            name=f"{voice}-{seed}-{take}",
            speaker=voice,
        )
        for voice in voices
        for take in range(takes)
    ]


def test_an_audit_finds_a_voice_under_two_names():
    again = made_up([3], 2, 102)
    for recording in again:
        recording.labels["speaker"] = "again"
    findings = unguise.audit(made_up(range(30), 3, 101) + again)
    assert [(one["kind"], one["speakers"]) for one in findings] == [("two_names", ["3", "again"])]


def test_calls_are_grouped_and_pooled(folder):
    population, calls = made_up(range(30), 2, 101), made_up([40, 41], 2, 102)
    grouping = unguise.group(calls, population)
    assert grouping.groups == [["40-102-0", "40-102-1"], ["41-102-0", "41-102-1"]]
    assert len(grouping.table["log10_lr"]) == 6
    grouping.save("groups")
    assert (folder / "groups/groups.csv").read_text().splitlines()[0].endswith("path,group")
    findings = unguise.compare(calls[:2], made_up([40], 1, 103), population, series=True)
    assert findings.table["questioned"] == ["40-102-0 + 40-102-1"] and findings.log10_lr > 1
