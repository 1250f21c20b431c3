import pytest

import ari_cli
from ari_cli.support.errors import AriError
from tests.mapping.project import Project, choice, pair
from tests.support import rows_of, write_jsonl

TABLE = '\ufeffcode,name,rate\r\nS,"standard, full",0.19\r\n\r\nR,reduced,\r\n'
ROWS = [
    pair("tax", "kind", convert={"lookup_from": {"file": "taxes.csv"}, "otherwise": "exempt"}),
    {
        "target": "$.rate",
        "from": {"tax": "$.tax"},
        "tables": {"rates": {"file": "taxes.csv", "value": "rate"}},
        "compute": "get(rates, tax)",
    },
]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps" / "taxes.csv").write_bytes(TABLE.encode())
    return Project(tmp_path / "maps", {"tax": choice("S", "R")}, {"kind": "string", "rate": "number"})


def test_a_table_is_read_from_beside_the_mapping_and_a_rerun_keeps_the_reference(project, ari):
    project.decide(*ROWS).map()
    assert project.row("$.tax")["convert"] == ROWS[0]["convert"]
    assert "reduced" not in project.file.read_text()
    done = ari("apply", "maps/m.jsonl", stdin='{"tax":"S"}\n{"tax":"R"}\n{"tax":"Z"}\n')
    assert rows_of(done.stdout) == [
        {"kind": "standard, full", "rate": 0.19},
        {"kind": "reduced"},
        {"kind": "exempt"},
    ]


def test_a_lone_bare_row_with_tables_is_a_decision_too(project):
    assert project.decide(ROWS[1]).row("$.rate", "target")["tables"] == ROWS[1]["tables"]


def test_a_new_code_is_drift_unless_there_is_a_fallback(project):
    project.decide(ROWS[0]).write(source={"tax": choice("S", "R", "Z")})
    assert project.findings() == []
    assert project.edit_row("$.tax", convert={"lookup_from": "taxes.csv"}).findings() == [
        ("enum-mismatch", "$.tax")
    ]


@pytest.mark.parametrize(
    "command",
    [
        ["apply", "m.jsonl", "-"],
        ["export", "m.jsonl", "--to", "csv"],
        ["review", "m.jsonl", "--accept-confident"],
        ["map", "s.json", "t.json", "--keep", "m.jsonl"],
        ["featurize", "s.json", "t.json", "--keep", "m.jsonl"],
    ],
    ids=lambda command: command[0],
)
def test_no_output_replaces_a_table(project, ari, command):
    project.decide(*ROWS)
    done = ari(*command, "-o", "taxes.csv", cwd=project.folder, stdin='{"tax":"S"}', status=2)
    assert "is also an input" in done.stderr
    assert (project.folder / "taxes.csv").read_bytes() == TABLE.encode()


def test_a_mapping_is_not_written_where_its_table_is_missing(project, tmp_path):
    with pytest.raises(AriError, match=r"not written, since the table taxes\.csv is not in"):
        ari_cli.write_mapping(ari_cli.read_mapping(project.decide(*ROWS).file), tmp_path / "moved.jsonl")


@pytest.mark.parametrize(
    ("table", "content", "message"),
    [
        ("../outside.csv", None, "not within the mapping's folder"),
        ("link.csv", None, "not within the mapping's folder"),
        ("s.json", None, "no .csv or .tsv file"),
        ("missing.csv", None, "not in the mapping's folder"),
        ({"file": "taxes.csv", "key": "id"}, None, "exactly one column 'id'"),
        ("taxes.csv", "a;b\n1;2\n", "delimiter"),
        ("taxes.csv", "a,b\n1,2\n1,3\n", "line 3: '1' has a second value"),
        ("taxes.csv", "a,b\n1,2,3\n", "line 2: its cells are not"),
        ("taxes.csv", 'a,b\n1,"2\n', "not CSV"),
    ],
)
def test_a_bad_table_refuses_the_mapping(project, tmp_path, table, content, message):
    (tmp_path / "outside.csv").write_text("a,b\n")
    (project.folder / "link.csv").symlink_to(tmp_path / "outside.csv")
    if content:
        (project.folder / "taxes.csv").write_text(content)
    write_jsonl(project.file, [pair("tax", "kind", convert={"lookup_from": table})])
    with pytest.raises(AriError, match=f"m.jsonl, line 1: .*{message}"):
        ari_cli.read_mapping(project.file)
