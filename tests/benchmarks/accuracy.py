"""Accuracy on unseen families: `python -m tests.benchmarks.accuracy CORPUS --pre DIR... --out-dir DIR`.

Trains once for each fold of families, exactly as the bundled model is trained, and maps the families that
the fold left out. Writes each model as models/FAMILY.jsonl, and the mappings as VARIANT/FAMILY/CASE.jsonl.
"""

import argparse
import multiprocessing
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

import numpy as np

from ari_cli import pipeline
from ari_cli.artifacts.gold import RIGHT
from ari_cli.artifacts.mapping import write_mapping
from ari_cli.artifacts.model import write_model
from ari_cli.checking.evaluation import evaluate
from ari_cli.language.encoder import load_encoder
from ari_cli.migration.propose.trial import SampleTrial
from ari_cli.review.drops import drops_by_risk
from ari_cli.support.arrays import group_rank
from ari_cli.training.data.corpus import read_corpus, thinned
from ari_cli.training.data.gathering import read_examples
from ari_cli.training.options import TrainOptions
from ari_cli.training.train import train

VARIANTS = "published", "thinned", "memory", "unrelated-memory"
BANDS = 0, 0.2, 0.4, 0.6, 0.8, 0.9, 1.01


@dataclass
class Study:
    cases: list
    examples: list
    remembering: list
    encoder: object
    out_dir: Path


STUDY = None  # forked workers share it


def in_first_five(case, scores):
    """For each source with a counterpart, whether one is among its five best scores."""
    ranks = group_rank(scores.candidates[:, 0], scores.unary)
    best = {
        (scores.sources[s].path, scores.targets[t].path) for s, t in scores.candidates[ranks < 5].tolist()
    }
    found = defaultdict(bool)
    for source, target in case.gold.pairs:
        found[source] |= (scores.sources.get(source).path, scores.targets.get(target).path) in best
    return list(found.values())


def measure(case, features, scores, mapping):
    evaluation = evaluate(mapping, case.gold)
    wrong = {error.pair for error in evaluation.errors if error.error == "wrong"}
    judged = [row for row in mapping.matches if (row.source, row.target) in case.gold.pairs | wrong]
    with_counterpart = {case.source.fields.get(source).path for source, _ in case.gold.pairs}
    drops = [drop.row for drop in drops_by_risk(mapping)]
    mistakes = [(place, row) for place, row in enumerate(drops) if row.source in with_counterpart]
    return {
        "sources": len(with_counterpart),
        "dropped": len(mistakes),
        "dropped_unread": sum(row.status == "confident" for _, row in mistakes),
        "dropped_early": sum(place < len(drops) / 4 for place, _ in mistakes),
        "f1": evaluation.metrics.f1,
        "precision": evaluation.metrics.precision,
        "recall": evaluation.metrics.recall,
        "candidates": (features.labels == RIGHT).sum() / len(case.gold.pairs),
        "top5": fmean(in_first_five(case, scores)),
        "fields": len(evaluation.first_right),
        "gold": len(case.gold.pairs),
        "rows": [
            (row.confidence, row.status == "confident", (row.source, row.target) not in wrong)
            for row in judged
        ],
    }


def run_fold(families):
    study = STUDY

    def outside(examples):
        return [e for e in examples if e.layer == "pre" or e.family not in families]

    model = train(outside(study.examples), TrainOptions(), outside(study.remembering)).model
    results = []
    for family in families:
        write_model(model, study.out_dir / "models" / f"{family}.jsonl")
        cases = [case for case in study.cases if case.family == family]
        others = sorted({case.family for case in study.cases} - {family})
        stranger = others[sum(name < family for name in others) % len(others)]
        for case in cases:
            runs = {
                "published": (case, []),
                "thinned": (thinned(case), []),
                "memory": (case, [other for other in cases if other is not case]),
                "unrelated-memory": (case, [other for other in study.cases if other.family == stranger]),
            }
            for variant, (version, memory) in runs.items():
                if version:
                    features = version.features(study.encoder, [sorted(other.gold.pairs) for other in memory])
                    trial = SampleTrial(version.source, version.target)
                    scores = pipeline.score(features, model)
                    mapping = pipeline.solve(scores, trial=trial)
                    write_mapping(mapping, study.out_dir / variant / f"{case.name}.jsonl")
                    results.append((variant, family, measure(version, features, scores, mapping)))
    return results


def report(results):
    grouped = defaultdict(lambda: defaultdict(list))
    for variant, family, figures in results:
        grouped[variant][family].append(figures)

    def by_family(variant, key):
        return [fmean(case[key] for case in cases) for _, cases in sorted(grouped[variant].items())]

    columns = {variant: by_family(variant, "f1") for variant in VARIANTS}
    columns |= {key: by_family("published", key) for key in ("precision", "recall", "candidates", "top5")}
    print(f"{'F1':22}" + "".join(f"{name[:10]:>11}" for name in columns))
    for number, family in enumerate(sorted(grouped["published"])):
        print(f"{family:22}" + "".join(f"{column[number]:11.3f}" for column in columns.values()))
    for name, centre in ("macro", fmean), ("median", median):
        print(f"{name:22}" + "".join(f"{centre(column):11.3f}" for column in columns.values()))
    for variant in VARIANTS[:2]:
        cases = [case for each in grouped[variant].values() for case in each]
        confidence, confident, right = np.array([row for case in cases for row in case["rows"]]).T
        hits, top5 = (
            confident @ right,
            np.average([c["top5"] for c in cases], weights=[c["fields"] for c in cases]),
        )
        print(
            f"\n{variant}, all cases pooled: confident rows are {hits / confident.sum():.1%} right and hold "
            f"{hits / sum(case['gold'] for case in cases):.1%} of the gold; top 5 for {top5:.1%} of fields"
        )
        sources, dropped, unread, early = (
            sum(case[key] for case in cases)
            for key in ("sources", "dropped", "dropped_unread", "dropped_early")
        )
        print(
            f"  of {sources} sources with a counterpart, {dropped / sources:.1%} are unmatched, and "
            f"{unread / sources:.1%} confidently so; {early / dropped:.1%} of the unmatched stand in "
            "the first quarter of the list of drops"
        )
        for band in np.unique(bands := np.digitize(confidence, BANDS)):
            rows = bands == band
            print(
                f"  confidence {confidence[rows].mean():.2f}: {right[rows].mean():.2f} right, of {rows.sum()}"
            )


def corpus_arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pre", type=Path, action="append", default=[])
    parser.add_argument("--encoder")
    parser.add_argument("--workers", type=int, default=2)
    return parser


def main():
    global STUDY
    parser = corpus_arguments(__doc__)
    parser.add_argument("--out-dir", type=Path, required=True)
    parser.add_argument("--folds", type=int, default=6)
    arguments = parser.parse_args()
    encoder, cases = load_encoder(arguments.encoder), read_corpus(arguments.corpus)
    examples = read_examples({"pre": arguments.pre, "gold": [arguments.corpus]}, encoder, read_file=None)
    STUDY = Study(cases, *examples, encoder, arguments.out_dir)
    families = sorted({case.family for case in cases})
    folds = [families[start :: arguments.folds] for start in range(arguments.folds)]
    with multiprocessing.get_context("fork").Pool(arguments.workers) as pool:
        report([result for fold in pool.imap(run_fold, folds) for result in fold])


if __name__ == "__main__":
    main()
