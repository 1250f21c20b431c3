"""Advice on unseen families: `python -m tests.benchmarks.advice CORPUS ADVICE --models DIR`.

ADVICE holds FAMILY/CASE.jsonl, and DIR the FAMILY.jsonl that tests.benchmarks.accuracy trained without that
family. The advice pass is fitted again for each family, on the others.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean

from ari_cli import pipeline
from ari_cli.artifacts.features import pair_positions
from ari_cli.artifacts.gold import RIGHT, UNJUDGED
from ari_cli.artifacts.mapping import write_mapping
from ari_cli.artifacts.mapping_rows import pairs_in
from ari_cli.artifacts.model import read_model
from ari_cli.language.encoder import bundled_encoder
from ari_cli.migration.propose.trial import SampleTrial
from ari_cli.scoring.passes import scored_by
from ari_cli.support.arrays import unique_pairs
from ari_cli.training.data.advised import AdvisedExamples, advised_examples, shuffled, with_advice
from ari_cli.training.data.corpus import read_corpus
from ari_cli.training.fit.advice_pass import fit_advice_pass

VARIANTS = {
    "none": lambda advice: [],
    "advice": lambda advice: [advice],
    "shuffled": lambda advice: [shuffled(advice, 1, Random(0))],
    "half shuffled": lambda advice: [shuffled(advice, 0.5, Random(0))],
    "a quarter only": lambda advice: [replace(advice, rows=advice.rows[::4])],
}


def right_and_judged(case, rows):
    """How many of the rows' pairs are in the gold, and of how many the gold says anything."""
    sources, targets = case.source.fields, case.target.fields
    positions = pair_positions(sources, targets, [pair for row in rows for pair in pairs_in(row)])
    labels = case.gold.labels(sources, targets, unique_pairs(positions))
    return (labels == RIGHT).sum(), (labels != UNJUDGED).sum()


def figures(case, rows):
    right, judged = right_and_judged(case, rows)
    confident = [row for row in rows if getattr(row, "status", None) == "confident"]
    gold = len(case.gold.pairs)
    return 2 * right / (judged + gold), *right_and_judged(case, confident), gold


def advice_passes(advised, model_of):
    """A function from a family to the pass that was fitted without it."""
    both = advised_examples(advised, bundled_encoder())
    scored = {
        id(example): scored_by(example.features, model_of(example.family).passes)
        for example in (*both.capable, *both.middling)
    }

    @cache
    def without(family):
        capable = [example for example in both.capable if example.family != family]
        middling = [example for example in both.middling if example.family != family]
        return fit_advice_pass(AdvisedExamples(capable, middling), lambda example: scored[id(example)])

    return without


def report(results):
    families = sorted(results["advice"])
    print(f"{'F1':22}" + "".join(f"{variant:>16}" for variant in results))
    means = {
        variant: [fmean(f1 for f1, *_ in by_family[family]) for family in families]
        for variant, by_family in results.items()
    }
    for number, family in enumerate(families):
        print(f"{family:22}" + "".join(f"{column[number]:16.3f}" for column in means.values()))
    print(f"{'macro':22}" + "".join(f"{fmean(column):16.3f}" for column in means.values()))
    for variant in list(results)[1:]:
        cases = [case for each in results[variant].values() for case in each]
        _, right, judged, gold = map(sum, zip(*cases, strict=True))
        print(f"{variant}: confident rows: {right / judged:.1%} right, with {right / gold:.1%} of the gold")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("advice", type=Path)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--fit-on", type=Path, help="other advice, to fit the pass on")
    parser.add_argument("--out-dir", type=Path, help="for the mappings, as VARIANT/FAMILY/CASE.jsonl")
    arguments = parser.parse_args()

    @cache
    def model_of(family):
        model = read_model(arguments.models / f"{family}.jsonl")
        return replace(model, passes=tuple(row for row in model.passes if row.stage != "advice"))

    cases = read_corpus(arguments.corpus)
    pass_without = advice_passes(with_advice(cases, arguments.fit_on or arguments.advice), model_of)
    results = defaultdict(lambda: defaultdict(list))
    for case, advice in with_advice(cases, arguments.advice):
        model = model_of(case.family)
        model = replace(model, passes=(*model.passes, pass_without(case.family)))
        results["adviser alone"][case.family].append(
            figures(case, [row.as_proposal() for row in advice.rows])
        )
        for variant, changed in VARIANTS.items():
            scores = pipeline.score(case.features(bundled_encoder(), advice=changed(advice)), model)
            mapping = pipeline.solve(scores, trial=SampleTrial(case.source, case.target))
            results[variant][case.family].append(figures(case, mapping.rows))
            if arguments.out_dir:
                write_mapping(mapping, arguments.out_dir / variant / f"{case.name}.jsonl")
    report(results)


if __name__ == "__main__":
    main()
