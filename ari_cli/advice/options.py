"""The defaults of `ari advise`. The command imports this for its help, so it stays light."""

from math import ceil

BUDGET = 24_000  # tokens in a question
CHARACTERS_PER_TOKEN = 3  # paths and codes take more tokens than prose does
MOST_FIELDS = 130  # that one question asks about, so that its answer fits a model's output
ROUNDS = 3
TIMEOUT = 600.0  # seconds for one answer


def tokens_in(text: str) -> int:
    """An estimate, since each model has its own tokenizer."""
    return ceil(len(text) / CHARACTERS_PER_TOKEN)
