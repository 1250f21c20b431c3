import pytest

from ari_cli import AriError
from ari_cli.artifacts.earlier_mappings import read_memory
from tests.mapping.project import Project, pair
from tests.support import write_jsonl


def test_only_accepted_matches_are_remembered(tmp_path):
    rows = [
        pair("a", "b"),
        pair("c", "d", status="confident"),
        pair("e", "f", status="needs-review"),
        pair("g", None),
        {"kind": "rejected", "pair": ["$.h", "$.i"]},
    ]
    assert read_memory([write_jsonl(tmp_path / "m.jsonl", rows)], pytest.fail) == [(("$.a", "$.b"),)]


def test_a_folder_is_searched_and_its_other_files_are_passed_over(tmp_path):
    for folder in "deep", ".hidden":
        (tmp_path / folder).mkdir()
        write_jsonl(tmp_path / folder / "m.jsonl", [pair(folder.strip("."), "b")])
    top = write_jsonl(tmp_path / "top.jsonl", [pair("top", "b")])
    write_jsonl(tmp_path / "manifest.jsonl", [{"id": "x", "source": "s.json", "target": "t.json"}])
    write_jsonl(tmp_path / "scores.jsonl", [{"kind": "header", "artifact": "scores"}, pair("x", "y")])
    write_jsonl(tmp_path / "findings.jsonl", [{"kind": "finding", **pair("x", "y")}])
    write_jsonl(tmp_path / "empty.jsonl", [])
    assert read_memory([top, tmp_path], pytest.fail) == [(("$.deep", "$.b"),), (("$.top", "$.b"),)]


def test_a_damaged_mapping_in_a_folder_is_an_error(tmp_path):
    (tmp_path / "m.jsonl").write_text('{"source":"$.a","target":"$.b"}\n{"source":')
    with pytest.raises(AriError, match=r"m\.jsonl, line 2"):
        read_memory([tmp_path], pytest.fail)


def test_guesses_change_nothing_and_get_a_warning(tmp_path):
    project = Project(tmp_path, {"q1": "string", "city": "string"}, {"zz": "string", "city": "string"})
    before = project.map().lines
    guesses = write_jsonl(tmp_path / "guesses.jsonl", [pair("q1", "zz", status="confident")])
    assert project.map(memory=guesses).lines == before
    assert "no accepted match" in project.warnings[0]


def test_a_remembered_pair_guides_the_next_mapping(tmp_path):
    names = {"kunnr": "harbour", "werks": "colour", "lifnr": "pilot"}
    project = Project(
        tmp_path, dict.fromkeys(names, "string"), dict.fromkeys(sorted(names.values()), "string")
    )
    earlier = write_jsonl(tmp_path / "earlier.jsonl", [pair(*each) for each in names.items()])
    assert project.map(memory=earlier).pairs == {f"$.{one}": f"$.{other}" for one, other in names.items()}
