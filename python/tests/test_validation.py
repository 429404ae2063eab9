"""Validation documents, and reports in other languages."""

import json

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


def test_a_report_takes_a_language_and_refuses_a_blank_proposition():
    sides = EXAMPLE / "synthetic-call.wav", EXAMPLE / "synthetic-interview-1.opus"
    findings = unguise.compare(*sides, where="sex=m", report_language="fr", examiner_findings="Un zézaiement.")
    assert "Un zézaiement." in findings._repr_html_()
    assert "Limites de cette conclusion" in findings._repr_html_()
    with pytest.raises(unguise.UnguiseError, match="proposition is blank"):
        unguise.compare(*sides, propositions={"same": "", "different": "Another man."})
