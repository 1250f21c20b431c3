"""Accuracy on unseen families: `python -m tests.benchmarks.accuracy CORPUS --pre DIR... --out-dir DIR`.

Trains once for each fold of families, exactly as the bundled model is trained, and maps the families that
the fold left out. Writes each model as models/FAMILY.jsonl, and the mappings as VARIANT/FAMILY/CASE.jsonl.
"""

import argparse
import multiprocessing
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from statistics import fmean, median

import numpy as np

from ari_cli import pipeline
from ari_cli.artifacts.gold import RIGHT
from ari_cli.artifacts.mapping import write_mapping
from ari_cli.artifacts.model import write_model
from ari_cli.artifacts.scores import Penalties
from ari_cli.checking.evaluation import evaluate
from ari_cli.language.encoder import load_encoder
from ari_cli.migration.propose.trial import SampleTrial
from ari_cli.review.drops import drops_by_risk
from ari_cli.schema.slots import declared_positions
from ari_cli.support.arrays import group_rank
from ari_cli.training.data.corpus import read_corpus, thinned
from ari_cli.training.data.gathering import read_examples
from ari_cli.training.data.variants import unrelated
from ari_cli.training.options import TrainOptions
from ari_cli.training.train import train
from tests.benchmarks import plain_pairs

VARIANTS = "published", "thinned", "memory", "unrelated-memory"
UNRELATED_PAIRS = 4  # for each family
BANDS = 0, 0.2, 0.4, 0.6, 0.8, 0.9, 1.01


@dataclass
class Study:
    cases: list
    examples: list
    remembering: list
    plain: list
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


def right_candidates(features):
    """The right pairs of declared fields, so that several slots of one field count once."""
    sources, targets = declared_positions(features.sources), declared_positions(features.targets)
    return {(sources[s], targets[t]) for s, t in features.candidates[features.labels == RIGHT].tolist()}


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
        "candidates": len(right_candidates(features)) / len(case.gold.pairs),
        "top5": fmean(in_first_five(case, scores)),
        "fields": len(evaluation.first_right),
        "gold": len(case.gold.pairs),
        "rows": [
            # A row that a rule proposed has no confidence, and so lies in no band.
            (
                np.nan if row.confidence is None else row.confidence,
                row.status == "confident",
                (row.source, row.target) not in wrong,
            )
            for row in judged
        ],
    }


def without_structure(scores):
    """The problem of plain assignment: no pairwise terms, and no cost of hierarchy."""
    header = scores.header.model_copy(update={"penalties": Penalties(hierarchy=0)})
    return replace(scores, header=header, edges=scores.edges[:0], pairwise=scores.pairwise[:0])


def long_shots(cases, model):
    """For a few schemas of one family against those of others: the matches, and the fields of the smaller."""
    random = Random(f"unseen {cases[0].family}")
    strangers = [case for case in STUDY.cases if case.family != cases[0].family]
    for stranger in random.sample(strangers, min(len(strangers), UNRELATED_PAIRS)):
        pair = unrelated(random.choice(cases), stranger, random)
        scores = pipeline.score(pair.features(STUDY.encoder), model)
        mapping = pipeline.solve(scores, warn=lambda _: None)
        yield len(mapping.matches), min(len(pair.source.fields), len(pair.target.fields))


def run_fold(families):
    study = STUDY

    def outside(examples):
        return [e for e in examples if e.layer == "pre" or {e.family, e.stranger}.isdisjoint(families)]

    model = train(outside(study.examples), TrainOptions(), outside(study.remembering)).model
    results = [("plain", families[0], plain_pairs.share_found(model, study.plain))]
    for family in families:
        write_model(model, study.out_dir / "models" / f"{family}.jsonl")
        cases = [case for case in study.cases if case.family == family]
        others = sorted({case.family for case in study.cases} - {family})
        stranger = others[sum(name < family for name in others) % len(others)]
        results += [("unrelated", family, each) for each in long_shots(cases, model)]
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
                    if variant in VARIANTS[:2]:
                        assigned = pipeline.solve(without_structure(scores), trial=trial)
                        f1 = evaluate(assigned, version.gold).metrics.f1
                        results.append((f"{variant}, assigned", family, {"f1": f1}))
    return results


def report(results, sampled):
    """`sampled` are the families with sample records on both sides."""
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
    families = set(grouped["published"])
    for title, group in ("without samples", families - sampled), ("with samples", sampled):
        if group:
            report_group(f"{len(group)} families {title}", grouped, group)
    matches, fields = np.sum([pair for pairs in grouped["unrelated"].values() for pair in pairs], axis=0)
    print(f"\nunrelated schemas: a match for {matches / fields:.1%} of the smaller side's fields")
    shares = [share for (share,) in grouped["plain"].values()]
    print(f"plain suite: {fmean(shares):.1%} found, and {min(shares):.1%} by the worst fold's model")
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
        bands = np.digitize(confidence, BANDS)
        for band in np.unique(bands[~np.isnan(confidence)]):
            rows = bands == band
            print(
                f"  confidence {confidence[rows].mean():.2f}: {right[rows].mean():.2f} right, of {rows.sum()}"
            )


def report_group(title, grouped, families):
    def macro(variant):
        return fmean(fmean(case["f1"] for case in grouped[variant][family]) for family in families)

    print(f"\n{title}")
    for variant in VARIANTS[:2]:
        cases = [case for family in families for case in grouped[variant][family]]
        right = [right for case in cases for _, confident, right in case["rows"] if confident]
        gain = macro(variant) - macro(f"{variant}, assigned")
        print(
            f"  {variant:10} macro F1 {macro(variant):.3f}, {gain:+.3f} against plain assignment; "
            f"confident rows are {np.mean(right):.1%} right"
        )


def corpus_arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pre", type=Path, action="append", default=[])
    parser.add_argument("--gold", type=Path, action="append", default=[], help="more to train on")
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
    layers = {"pre": arguments.pre, "gold": [arguments.corpus, *arguments.gold]}
    examples = read_examples(layers, encoder, read_file=None)
    STUDY = Study(cases, *examples, plain_pairs.featurized_trials(), encoder, arguments.out_dir)
    families = sorted({case.family for case in cases})
    folds = [families[start :: arguments.folds] for start in range(arguments.folds)]
    with multiprocessing.get_context("fork").Pool(arguments.workers) as pool:
        results = [result for fold in pool.imap(run_fold, folds) for result in fold]
    unsampled = {case.family for case in cases if not (case.source.sample and case.target.sample)}
    report(results, set(families) - unsampled)


if __name__ == "__main__":
    main()
