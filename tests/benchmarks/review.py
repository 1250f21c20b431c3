"""How many answers a reviewer who knows the gold gives in `ari review`, until every row is decided.

    python -m tests.benchmarks.review CORPUS [--models FOLDER] [--cases N] [--skip N] [--most-fields N]

An answer is a key that saves a decision: on one field, on a subtree, or on the list that fills the screen.
Moving, searching and opening are not counted. `lines` counts the fields asked about, and the lines of the
accepted lists. `errors` are the wrong and the missed pairs at the start, and `left` those at the end.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from ari_cli import pipeline
from ari_cli.api.rescoring import Rescorer
from ari_cli.artifacts.jsonl import VERSIONS
from ari_cli.artifacts.lookup_tables import TableFolder
from ari_cli.artifacts.mapping import Mapping, MappingHeader
from ari_cli.artifacts.mapping_rows import pairs_in
from ari_cli.review.editor import Editor
from ari_cli.review.preview import Preview
from ari_cli.review.session import Session
from ari_cli.scoring.model_choice import load_model
from ari_cli.training.data.corpus import read_corpus
from tests.review.simulated import Reviewer

_COLUMNS = "cases", "sources", "targets", "errors", "answers", "lines", "left"


def rescorer_of(case, model):
    """With the mapping that has no row yet."""
    header = MappingHeader(
        artifact="mapping", version=VERSIONS["mapping"], source_schema="source", target_schema="target"
    )
    empty = Mapping(header, ())
    evidence = pipeline.reopen(
        empty, model=model, read=lambda side, **_: getattr(case, side), warn=lambda message: None
    )
    return Rescorer(evidence), empty


def measure(case, model):
    rescorer, empty = rescorer_of(case, model)
    review = rescorer.review(empty)
    editor = Editor(review, Preview(case.source, case.target.fields), TableFolder(Path()))
    reviewer = Reviewer(Session(review, rescorer.explainer, editor), case.gold)
    proposed = {reviewer.declared(pair) for row in review.mapping.rows for pair in pairs_in(row)}
    missed = set(map(reviewer.declared, case.gold.pairs)) - proposed
    errors = sum(map(reviewer.is_wrong, proposed)) + len(missed)
    reviewer.finish()
    sizes = len(case.source.fields), len(case.target.fields)
    return 1, *sizes, errors, reviewer.answers, reviewer.lines_read, reviewer.errors()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--models", type=Path, help="a folder with a FAMILY.jsonl that never saw FAMILY")
    parser.add_argument("--cases", type=int, help="only N of each family")
    parser.add_argument("--skip", type=int, default=0, help="not the first N of each family")
    parser.add_argument("--most-fields", type=int, default=10_000, help="in a case's two schemas")
    options = parser.parse_args()
    families = defaultdict(list)
    for case in read_corpus(options.corpus):
        if len(case.source.fields) + len(case.target.fields) <= options.most_fields:
            families[case.family].append(case)
    show("family", _COLUMNS)
    totals = []
    for family, cases in families.items():
        model = load_model(options.models and options.models / f"{family}.jsonl")
        if counts := [measure(case, model) for case in cases[options.skip :][: options.cases]]:
            totals.append(np.sum(counts, axis=0))
            show(family, totals[-1])
    show("all", np.sum(totals, axis=0))


def show(name, cells):
    print(f"{name:21}{''.join(f'{cell:>8}' for cell in cells)}", flush=True)


if __name__ == "__main__":
    main()
