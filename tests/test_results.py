"""Every result file that a release wrote opens whole. Never edit the samples in formats/."""

import json
from pathlib import Path

import pytest

from harness.results import FORMAT, read_results, write_atomically, write_results

SAMPLES = sorted(Path(__file__).parent.glob("formats/*/*.json"))


def is_contained(old, new):
    if isinstance(old, dict):
        return all(key in new and is_contained(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_contained, old, new))
    return old == new


def test_each_format_has_its_samples():
    expected = {(str(n), kind) for n in range(1, FORMAT + 1) for kind in ("verify", "bench")}
    assert {(path.parent.name, path.stem) for path in SAMPLES} == expected


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_sample_opens_whole(path, tmp_path):
    write_results(read_results(path), tmp_path / "again.json")
    old, new = (json.loads(p.read_bytes()) for p in (path, tmp_path / "again.json"))
    assert is_contained(old | {"format": FORMAT}, new)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(self, text, **options):
        self.write_bytes(text[:2].encode())
        raise OSError("no space left")

    path = tmp_path / "verify.json"
    write_atomically(path, "old")
    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        write_atomically(path, "newer")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("verify.json", "old")]
