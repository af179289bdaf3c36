from xml.etree import ElementTree

import pytest

from harness.gaussian import best_approximation
from tools import degree_survey as survey


def test_the_report_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "TARGETS", [0.1])
    survey.write_survey(tmp_path, degrees=(1, 2, 3))
    text = (tmp_path / "degrees.md").read_text(encoding="utf-8")
    assert "| 3 | 0.399032 | 0.0782940 |" in text and "| 0.1 | – | 2 | 2 | 1 |" in text
    assert ElementTree.parse(tmp_path / "degrees.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize(("name", "norm"), survey.POWER_LAWS)
def test_the_power_laws_fit(name, norm):
    constant, exponent = survey.POWER_LAWS[name, norm]
    error = best_approximation(name, 120, norm, certify=False).error
    assert error * 120**exponent == pytest.approx(constant, 0.02)
