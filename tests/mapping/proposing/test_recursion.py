from tests.mapping.proposing.job import Job, record
from tests.support import object_schema


def tree(top, name, below):
    node = {"$ref": "#/$defs/node"}
    members = {name: "string", "weight": "integer", below: {"type": "array", "items": node}}
    return record(**{top: node}) | {"$defs": {"node": object_schema(**members)}}


def test_recursive_fields_are_proposed_under_any_names(tmp_path):
    job = Job(tmp_path, tree("root", "node_name", "children"), tree("tree", "nodeName", "forks")).map()
    assert [row["target"] for row in job.doubted] == ["$.tree.forks"]
    migrated = job.migrate({"root": {"children": [{"children": [{"node_name": "a"}]}]}})
    assert migrated == [{"tree": {"forks": [{"forks": [{"nodeName": "a"}]}]}}]
    job.add({"kind": "rejected", "pair": ["$.root.children", "$.tree.forks"]})
    assert ("$.root.children", "$.tree.forks") not in job.map().pairs
