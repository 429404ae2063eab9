"""Validation documents, and reports in other languages."""

import json

import numpy as np
import pytest
import unguise
from conftest import EXAMPLE, command


def test_a_validation_document_is_the_command_lines(corpus, folder):
    speakers = sorted((corpus / "speakers").iterdir())
    rows = [[f"{path},{speaker.name}" for path in sorted(speaker.iterdir())] for speaker in speakers]
    for name, part in (("population", rows[:16]), ("test", rows[16:])):
        (folder / f"{name}.csv").write_text("\n".join(["path,speaker", *(row for own in part for row in own)]))
    (folder / "plan.toml").write_text("[criteria]\neer = 0.5\n[[questioned]]\nduration = 4")
    keys = {"criteria": {"eer": 0.5}, "questioned": [{"duration": 4}], "report_language": "es"}
    document = unguise.validation_document("population.csv", test="test.csv", **keys)
    words = ["validate", "population.csv", "--plan", "plan.toml", "--test", "test.csv", "--out", "cli", "--json"]
    assert document.passed
    assert document.data["conditions"] == json.loads(command(*words))["conditions"]
    document.save("out")
    assert "Validación cruzada" in (folder / "out/report.html").read_text(encoding="utf-8")
    with pytest.raises(TypeError, match="not both"):
        unguise.validation_document("population.csv", "plan.toml", **keys)


def test_a_test_sets_pairs_get_the_ratios_that_they_would_get_as_cases():
    rng = np.random.default_rng(1)
    speakers = np.repeat(range(38), 2)
    vectors = rng.normal(size=(38, 24))[speakers] + 0.8 * rng.normal(size=(76, 24))
    everyone = unguise.embeddings(vectors, speaker=speakers, session=[1, 2] * 38)
    document = unguise.validation_document(everyone[:60], test=everyone[60:])
    alone = unguise.embeddings(vectors[60:], speaker=range(16))
    ratios = 10 ** np.nan_to_num(unguise.compare(alone, alone, everyone[:60]).table["log10_lr"]).reshape(16, 16)
    same = speakers[60:, None] == speakers[60:]
    cllr = (np.log2(1 + 1 / ratios[same & ~np.eye(16, dtype=bool)]).mean() + np.log2(1 + ratios[~same]).mean()) / 2
    assert document.data["conditions"][0]["test"]["cllr"] == pytest.approx(cllr, abs=1e-6)
    assert cllr < 0.9


def test_a_report_takes_a_language_and_refuses_a_blank_proposition():
    sides = EXAMPLE / "synthetic-call.wav", EXAMPLE / "synthetic-interview-1.opus"
    findings = unguise.compare(*sides, where="sex=m", report_language="fr", examiner_findings="Un zézaiement.")
    assert "Un zézaiement." in findings._repr_html_()
    assert "Limites de cette conclusion" in findings._repr_html_()
    with pytest.raises(unguise.UnguiseError, match="proposition is blank"):
        unguise.compare(*sides, propositions={"same": "", "different": "Another man."})
