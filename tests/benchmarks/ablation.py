"""What each part is worth: `python -m tests.benchmarks.ablation CORPUS --pre DIR... [--only WORD]...`.

Each row trains once without one part, and shows the validation F1 that `ari train` reports: three folds by
family, published and thinned cases together. The offset and the pairwise weights do see every family.
"""

import multiprocessing
import time
from dataclasses import replace
from statistics import fmean
from unittest.mock import patch

import numpy as np
from scipy.optimize import linear_sum_assignment

from ari_cli.features.featurize import KINDS
from ari_cli.language.encoder import load_encoder
from ari_cli.solving.solver import solve_problem
from ari_cli.training import train
from ari_cli.training.data.gathering import read_examples
from ari_cli.training.fit import thresholds, unary_pass
from ari_cli.training.fit.labelled_rows import labelled_rows
from ari_cli.training.options import TrainOptions
from tests.benchmarks.accuracy import corpus_arguments

EXAMPLES = []  # forked workers share them


def assignment(scores, options):
    """The best one-to-one matching of the unary scores alone."""
    gains = np.zeros((len(scores.sources), len(scores.targets)))
    gains[*scores.candidates.T] = scores.unary.clip(0)
    taken = np.zeros(gains.shape, bool)
    taken[linear_sum_assignment(gains, maximize=True)] = True
    chosen = taken[*scores.candidates.T] & (scores.unary > 0)
    nothing_pays = solve_problem(replace(scores, unary=-np.ones(len(chosen))), options)
    return replace(nothing_pays, chosen=chosen, pairs=scores.candidates[chosen])


def rows_without_gold(examples, inputs, kinds, options):
    """The offset and the potentials keep the gold, since synthetic pairs are too easy to tune them on."""
    return labelled_rows(examples, inputs, kinds, replace(options, beta=1e-6))


VARIANTS = {
    "default": ({}, None),
    "another seed": ({"seed": 1}, None),
    **{f"no {kind} features": ({}, patch.object(train, "KINDS", KINDS.keys() - {kind})) for kind in KINDS},
    "no second pass": ({}, patch.object(unary_pass, "_LEARNING_RATE", {"second": 1e-9})),
    "no D_pre": ({"alpha": 0.0}, None),
    "no D_neg": ({"delta": 0.0}, None),
    **{f"no {loss} loss": ({loss: 0.0}, None) for loss in ("contrastive", "hard_negative", "ranking")},
    **{f"unary {kind}": ({"unary": kind}, None) for kind in ("linear", "mlp")},
    **{f"pairwise {kind}": ({"pairwise": kind}, None) for kind in ("cross-encoder", "gnn", "none")},
    "plain assignment": ({"pairwise": "none"}, patch.object(thresholds, "solve_problem", assignment)),
    "no D_gold in the passes": ({}, patch.object(train, "labelled_rows", rows_without_gold)),
}


def run(name):
    options, change = VARIANTS[name]
    if change:
        change.start()
    started = time.process_time()
    validation = train.train(EXAMPLES, TrainOptions(**options)).validation
    return f"{name:26}{fmean(validation.values()):7.3f}{time.process_time() - started:6.0f} s"


def main():
    parser = corpus_arguments(__doc__)
    parser.add_argument("--only", action="append", default=[], metavar="WORD")
    arguments = parser.parse_args()
    encoder, started = load_encoder(arguments.encoder), time.process_time()
    layers = {"pre": arguments.pre, "gold": [arguments.corpus, *arguments.gold]}
    EXAMPLES.extend(read_examples(layers, encoder, read_file=None)[0])
    print(f"featurized {len(EXAMPLES)} pairs in {time.process_time() - started:.0f} s of CPU", flush=True)
    names = [name for name in VARIANTS if any(word in name for word in arguments.only or [""])]
    # A fresh worker for each, so that no change outlives its row.
    with multiprocessing.get_context("fork").Pool(arguments.workers, maxtasksperchild=1) as pool:
        for line in pool.imap(run, names):
            print(line, flush=True)


if __name__ == "__main__":
    main()
