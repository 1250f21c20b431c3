"""The plain suite: `python -m tests.benchmarks.plain_pairs [MODEL]` lists what a model misses of it.

Each pair of fixtures/plain-pairs.txt is tried alone, among a few others, and in large schemas whose
other fields either correspond or have nothing in common. The order is shuffled.
"""

import sys
from collections import Counter
from itertools import product
from random import Random
from typing import NamedTuple
from uuid import UUID

from ari_cli import pipeline, read_schema
from ari_cli.features.featurize import describe_pairs
from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.scoring.model_choice import load_model
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.proposal import solve
from tests.support import FIXTURES

TYPES = "string", "integer", "number", "boolean"
VALUES = {
    "date": lambda draw: f"{draw.randint(1, 12):02}/{draw.randint(1, 28):02}/20{draw.randint(10, 24)}",
    "email": lambda draw: f"{VALUES['word'](draw).lower()}{draw.randrange(99)}@example.org",
    "url": lambda draw: f"https://{VALUES['word'](draw).lower()}.example.com/{draw.randrange(99)}",
    "phone": lambda draw: f"+1 555 {draw.randint(100, 999)} {draw.randint(1000, 9999)}",
    "currency": lambda draw: draw.choice(["EUR", "USD", "GBP", "CHF"]),
    "country": lambda draw: draw.choice(["DE", "FR", "US", "JP", "BR", "NL"]),
    "ip": lambda draw: f"192.0.2.{draw.randrange(255)}",
    "uuid": lambda draw: str(UUID(int=draw.getrandbits(128))),
    "word": lambda draw: draw.choice(["Okafor", "Lindqvist", "Moreau", "Tanaka", "Silva", "Novak", "Reyes"]),
}


def crossed(things, measures):
    return [f"{thing}_{measure}:number" for thing, measure in product(things.split(), measures.split())]


# The other fields of the large schemas.
ENGINES = crossed(
    "pump valve rotor piston boiler turbine nozzle gasket", "pressure torque wear heat noise flow"
)
GARDENS = crossed("rose tulip fern moss ivy oak maple cedar", "bloom shade pollen roots leaves seeds")


class Trial(NamedTuple):
    setting: str
    sources: list
    targets: list
    wanted: list  # (source, target) as the file spells them


def read_sets():
    sets = {}
    for line in (FIXTURES / "plain-pairs.txt").read_text("utf-8").splitlines():
        if line.startswith("=="):
            rows = sets[line.strip("= ")] = []
        elif not line.startswith("#"):
            rows.append(tuple(part.strip() for part in line.split("|")))
    return sets


def trials_of(name, rows):
    random = Random(name)
    pairs = [row for row in rows if "-" not in row]
    lone = [row for row in rows if "-" in row]

    def trial(setting, wanted, source_rest=(), target_rest=()):
        sides = []
        for end, rest in enumerate((source_rest, target_rest)):
            fields = list(rest)
            for row in wanted + lone:
                if row[end] != "-":
                    fields.insert(random.randint(0, len(fields)), row[end])
            sides.append(fields)
        return Trial(setting, *sides, wanted)

    mixed = random.sample(pairs, len(pairs))
    yield from (trial("alone", [pair]) for pair in pairs)
    yield from (trial("small", mixed[start::3]) for start in range(3))
    yield trial("whole", pairs)
    yield trial("large", pairs, ENGINES, ENGINES)
    yield trial("large, little shared", pairs, ENGINES, GARDENS)


def path_of(field):
    return field.partition("~")[0].partition(":")[0]


def schema_of(fields, random):
    document, records = {"type": "object", "properties": {}}, [{} for _ in range(20)]
    for field in fields:
        declared, _, kind = field.partition("~")
        path, _, stated = declared.partition(":")
        node = document
        for step in path.split("."):
            node["type"] = "object"
            node = node.setdefault("properties", {}).setdefault(step.removesuffix("[]"), {})
            if step.endswith("[]"):
                node["type"] = "array"
                node = node.setdefault("items", {})
        node |= (
            {"type": stated or "string"} if stated in ("", *TYPES) else {"type": "string", "format": stated}
        )
        for record in records if kind else ():
            record[path] = VALUES[kind](random)
    if any(records):  # in a real sample the other columns are filled too
        others = [path_of(field) for field in fields if "~" not in field]
        records = [record | {path: random.randrange(999) for path in others} for record in records]
    return read_schema(document, samples=records if any(records) else None)


def featurized(trial):
    random = Random(str(trial))
    source, target = schema_of(trial.sources, random), schema_of(trial.targets, random)
    return describe_pairs(source, target, bundled_encoder(), built_in_lexicon(), ())


def spelled(path):
    """As the file has it, but without the marks of lists."""
    return path.replace("[*]", "").replace("[]", "").replace("['", ".").replace("']", "").removeprefix("$.")


def missed(trial, features, model):
    mapping = solve(pipeline.score(features, model), SolveOptions())
    found = {(spelled(row.source), spelled(row.target)) for row in mapping.matches}
    return [pair for pair in trial.wanted if tuple(spelled(path_of(end)) for end in pair) not in found]


def all_trials():
    return [trial for name, rows in read_sets().items() for trial in trials_of(name, rows)]


def featurized_trials():
    return [(trial, featurized(trial)) for trial in all_trials()]


def share_found(model, trials, report=lambda line: None):
    tried, misses = Counter(), Counter()
    for trial, features in trials:
        tried[trial.setting] += len(trial.wanted)
        for source, target in missed(trial, features, model):
            misses[trial.setting] += 1
            report(f"missed {source} -> {target} ({trial.setting})")
    for setting, count in tried.items():
        report(f"{setting:22}{count - misses[setting]:4} of {count}")
    return 1 - misses.total() / tried.total()


if __name__ == "__main__":
    chosen = load_model(sys.argv[1] if sys.argv[1:] else None)
    print(f"{share_found(chosen, featurized_trials(), print):.1%} of the plain pairs are found")
