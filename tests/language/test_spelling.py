import pytest

from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.language.spelling import Speller


def spelled(word):
    return " ".join(Speller(built_in_lexicon(), bundled_encoder(), [], []).name((word,)))


@pytest.mark.parametrize(
    ("word", "listed"),
    [("invoiced", "invoice"), ("deadlines", "deadline"), ("milestones", "milestone"), ("forked", "fork")],
)
def test_an_unlisted_form_is_read_as_its_word(word, listed):
    assert spelled(word) == listed


@pytest.mark.parametrize("word", ["remit", "custodian", "signatory", "superannuation", "purchaser"])
def test_an_unlisted_word_is_not_cut_into_others(word):
    assert spelled(word) == word


@pytest.mark.parametrize(
    ("word", "words"), [("legalentity", "legal entity"), ("codelists", "code lists"), ("pcode", "p code")]
)
def test_words_that_are_run_together_are_cut(word, words):
    assert spelled(word) == words
