"""How many answers a reviewer who knows the gold needs to remove half of a mapping's errors.

    python -m tests.benchmarks.review_order CORPUS [--models FOLDER] [--cases N]

An error is a wrong or a missed pair. An answer accepts one row, names one counterpart, or says that one field
has none; no group is accepted at once. A row that the gold does not judge is passed over at no cost, in
every order. The columns count answers: down the list; in the review's first order, with no solving again;
and in the review itself. The ratio is the last to the first.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np

from ari_cli.artifacts.gold import RIGHT, WRONG
from ari_cli.artifacts.mapping_rows import Match
from ari_cli.mapping.decisions import ends, overlaid, subjects_of
from ari_cli.review.answers import instead, no_counterpart, rows_about, subjects_in, with_answer
from ari_cli.schema.fields import SIDES
from ari_cli.scoring.model_choice import load_model
from ari_cli.training.data.corpus import read_corpus
from tests.benchmarks.review import rescorer_of


class Reviewer:
    def __init__(self, gold, sources, targets):
        self.gold, self.fields = gold, (sources, targets)
        self.positions = [{field.path: at for at, field in enumerate(fields)} for fields in self.fields]
        self.known = [gold.sources, gold.targets]
        if gold.judged == "all":
            leaves = ({f.path for f in fields} - {f.parent for f in fields} for fields in self.fields)
            self.known = [listed | more for listed, more in zip(self.known, leaves, strict=True)]
        else:
            self.known[gold.judged == "sources"] = set()

    def labels(self, matches):
        pairs = [[self.positions[side][path] for side, path in enumerate(ends(row))] for row in matches]
        return self.gold.labels(*self.fields, np.array(pairs, np.intp))

    def errors(self, mapping):
        labels = self.labels(mapping.matches)
        return int((labels == WRONG).sum() + len(self.gold.pairs) - (labels == RIGHT).sum())

    def subject(self, row):
        """The end of the row that the gold speaks for, if any."""
        return next(
            ((side, path) for side, path in subjects_of(row) if path in self.known[SIDES.index(side)]), None
        )

    def answers(self, mapping, subject):
        """One for each counterpart, the proposed one first."""
        earlier = rows_about(mapping, subject)
        proposed = set(map(ends, earlier))
        pairs = sorted(pair for pair in self.gold.pairs if subject in subjects_in(pair))
        if not pairs:
            yield no_counterpart(mapping, subject)
        for number, pair in enumerate(sorted(pairs, key=lambda pair: pair not in proposed)):
            wrong = [row for row in earlier if ends(row) not in pairs and number == 0]
            shown = [row for row in earlier if ends(row) == pair]
            yield instead(wrong, shown or [Match(source=pair[0], target=pair[1], status="accepted")])


def in_fixed_order(reviewer, first, rows):
    """The mapping after each answer. Nothing is solved again, but a choice displaces its rivals."""
    mapping, decisions = first, ()
    for subject in dict.fromkeys(filter(None, map(reviewer.subject, rows))):
        for answer in reviewer.answers(mapping, subject):
            decisions = with_answer(decisions, answer)
            mapping = replace(first, rows=overlaid(decisions, first.rows))
            yield mapping


def in_review(reviewer, review):
    """The mapping after each answer to `ari review`."""
    while subject := next(filter(None, map(reviewer.subject, review.questions())), None):
        for answer in list(reviewer.answers(review.mapping, subject)):
            review.answer(answer)
            yield review.mapping


def answers_to_halve(reviewer, errors, states):
    count = 0
    for count, mapping in enumerate(states, 1):
        if reviewer.errors(mapping) <= errors / 2:
            return count
    raise RuntimeError(f"{count} answers ended the review with more than half of the errors left")


def measure(case, model):
    rescorer, empty = rescorer_of(case, model)
    review = rescorer.review(empty)
    reviewer, first = Reviewer(case.gold, case.source.fields, case.target.fields), review.mapping
    if not (errors := reviewer.errors(first)):
        return None
    orders = (
        in_fixed_order(reviewer, first, first.rows),
        in_fixed_order(reviewer, first, review.questions()),
        in_review(reviewer, review),
    )
    return errors, *(answers_to_halve(reviewer, errors, states) for states in orders)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--models", type=Path, help="a folder with a FAMILY.jsonl that never saw FAMILY")
    parser.add_argument("--cases", type=int, help="only the first N of each family")
    options = parser.parse_args()
    families = defaultdict(list)
    for case in read_corpus(options.corpus):
        families[case.family].append(case)
    print(f"{'family':22} cases errors   list  order review  ratio")
    totals = []
    for family, cases in families.items():
        model = load_model(options.models and options.models / f"{family}.jsonl")
        if counts := [count for case in cases[: options.cases] if (count := measure(case, model))]:
            totals.append([len(counts), *np.sum(counts, axis=0)])
            show(family, totals[-1])
    show("all", np.sum(totals, axis=0))
    print(f"mean of the families' ratios: {mean(total[4] / total[2] for total in totals):.2f}")


def show(name, total):
    print(f"{name:21}{''.join(f'{count:7}' for count in total)}{total[4] / total[2]:7.2f}", flush=True)


if __name__ == "__main__":
    main()
