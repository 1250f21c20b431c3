import os

from tests.support import ROOT


def test_a_missing_extra_names_what_to_install(ari, tmp_path):
    hidden = tmp_path / "hidden"
    hidden.mkdir()
    (hidden / "fastavro.py").write_text("raise ModuleNotFoundError")
    (tmp_path / "order.avro").write_bytes(b"Obj\x01")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(hidden), str(ROOT)])}
    said = ari("fields", "order.avro", status=2, env=environment).stderr
    assert "needs ari's extra [avro]; run: pip install 'fastavro[codecs]>=" in said
