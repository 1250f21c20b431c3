import json
from dataclasses import replace

import pytest

from ari_cli.artifacts.common import Inputs
from ari_cli.batch.dispatch import by_shared_schema
from ari_cli.batch.manifest import Request, read_manifest
from ari_cli.solving.options import SolveOptions
from ari_cli.support.errors import AriError

SHARED = Request(Inputs(hints="all.yaml"), SolveOptions(node_limit=5), None, 8)
PAIR = {"id": "a", "source": "s.json", "target": "t.json"}
ROWS = [
    {"id": "crm/a", "source": "in/s.json#/$defs/A", "target": "t.json", "memory": ["m", "n"], "top_k": 3},
    {"id": 7, "source": "s.json", "target": "t.json", "hierarchy": "off", "hints": None},
]
SAVED = {
    "pairs.jsonl": "\r\n\r\n".join(map(json.dumps, ROWS)),
    "pairs.json": json.dumps(ROWS, indent=2),
    "pairs.csv": "id,source,target,memory,top_k,hierarchy\n"
    'crm/a,in/s.json#/$defs/A,t.json,"[""m"", ""n""]",3,\n7,s.json,t.json,,,off\n',
    "sheet.csv": "\ufeffPairs to map;;;;;\r\n;;;;;\r\nID;Source Schema;TARGET;Memory;Top-K;Hierarchy\r\n"
    'crm\\a; in\\s.json#/$defs/A ;t.json;"m; n";3;\r\n;;;;;\r\n7;s.json;t.json;;;Off\r\n',
    "pairs.txt": "id\tsource\ttarget\tmemory\ttopK\thierarchy\n"
    "crm/a\tin/s.json#/$defs/A\tt.json\tm;n\t3\t\n7\ts.json\tt.json\t\t\toff\n",
}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "work").mkdir()

    def read(rows, name="pairs.jsonl", warn=pytest.fail):
        text = rows if isinstance(rows, str) else "\n".join(map(json.dumps, rows))
        (tmp_path / "work" / name).write_bytes(text.encode())
        return read_manifest(f"work/{name}", SHARED, warn)

    return read


@pytest.mark.parametrize("name", SAVED)
def test_every_way_to_save_a_manifest_means_the_same(read, name):
    common = {"target_schema": "work/t.json", "hints": "all.yaml"}
    first = Inputs(source_schema="work/in/s.json#/$defs/A", memory=("work/m", "work/n"), **common)
    second = Inputs(source_schema="work/s.json", **common)
    assert read(SAVED[name], name) == {
        "crm/a": replace(SHARED, inputs=first, top_k=3),
        "7": replace(SHARED, inputs=second, options=SolveOptions("off", node_limit=5)),
    }


@pytest.mark.parametrize(
    "name", ["../a", "a/../../b", "/a", "..\\a", "C:\\a", "a//b", "a/", ".", "a\0", 1.5, ""]
)
def test_an_id_must_name_a_file_inside_the_folder(read, name):
    with pytest.raises(AriError, match=r"pairs.jsonl, line 2: .*\bid\b"):
        read([PAIR, PAIR | {"id": name}])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([PAIR, PAIR | {"id": "A"}], "line 2: the id 'A' is taken at work/pairs.jsonl, line 1"),
        ([PAIR | {"Source": "other.json"}], "line 1: source is given twice"),
        (json.dumps(PAIR) + '\n{"id":"b","sou', "line 2: not JSON"),
        ([PAIR, [1]], "line 2: not an object"),
        ([], "lists no pairs"),
    ],
)
def test_a_broken_manifest_is_refused(read, rows, message):
    with pytest.raises(AriError, match=message):
        read(rows)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"target": ""}, "target"),
        ({"source": "-"}, "must name a file"),
        ({"top_k": 0}, "top_k"),
        ({"hierarchy": "loose"}, "hierarchy"),
        ({"memroy": "m"}, "did you mean memory?"),
        ({"memory": "[1"}, "memory"),
        ({"source_sample": "s.jsonl"}, "did you mean source_samples?"),
    ],
)
def test_a_bad_option_spoils_only_its_row(read, change, cause):
    manifest = read([PAIR | change, PAIR | {"id": "b"}])
    assert str(manifest["a"]).startswith("work/pairs.jsonl, line 1: ")
    assert cause in str(manifest["a"])
    assert isinstance(manifest["b"], Request)


def test_a_column_of_notes_is_ignored_with_one_warning(read):
    warnings = []
    noted = read(
        [PAIR | {"source_name": "CRM"}, PAIR | {"id": "b", "source_name": "ERP"}], warn=warnings.append
    )
    assert noted == read([PAIR, PAIR | {"id": "b"}])
    assert warnings == ["work/pairs.jsonl: these keys are no options, and are ignored: source_name"]


def test_pairs_that_share_a_schema_run_together(read):
    rows = [{"id": name, "source": name[0], "target": name[1]} for name in ("ax", "by", "xc", "dy", "ex")]
    assert by_shared_schema(read(rows)) == ["ax", "xc", "ex", "by", "dy"]
