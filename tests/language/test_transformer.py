import os
from dataclasses import replace

import numpy as np
import pytest

from ari_cli.artifacts.word_table import write_word_table
from ari_cli.language.encoder import bundled_encoder, load_encoder
from tests.support import FIXTURES


def test_a_folder_without_a_model_is_named(ari):
    schema = FIXTURES / "orders/source.schema.json"
    assert "needs tokenizer.json" in ari("featurize", schema, schema, "--encoder", ".", status=2).stderr


def test_a_mistyped_encoder_is_not_looked_up_on_a_hub(ari):
    schema = FIXTURES / "orders/source.schema.json"
    assert "no such encoder" in ari("featurize", schema, schema, "--encoder", "some/model", status=2).stderr


def test_an_encoder_may_have_any_width(ari, tmp_path):
    table, schema = bundled_encoder().table, FIXTURES / "orders/source.schema.json"
    write_word_table(
        replace(table, vectors=np.ascontiguousarray(table.vectors[:, -48:])), tmp_path / "narrow"
    )
    assert '"kind":"pair"' in ari("featurize", schema, schema, "--encoder", "narrow").stdout


@pytest.mark.skipif(
    "ARI_TEST_ENCODER" not in os.environ, reason="set ARI_TEST_ENCODER to an ONNX folder or hub: name"
)
def test_a_transformer_knows_synonyms_and_ignores_the_rest_of_its_batch():
    encoder = load_encoder(os.environ["ARI_TEST_ENCODER"])
    doctor, physician, invoice, nothing = encoder.embed(
        [("doctor",), ("physician",), ("invoice", "total"), ()]
    )
    assert doctor @ physician > doctor @ invoice + 0.3
    assert not nothing.any()
    assert encoder.embed([("doctor",)])[0] == pytest.approx(doctor, abs=1e-5)
