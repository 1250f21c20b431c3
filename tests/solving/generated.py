"""Large seeded problems that look like real scores: a few likely targets a source, among unlikely ones."""

from collections import defaultdict
from itertools import combinations, pairwise
from random import Random

from tests.solving.instances import parent_of, scores_of

TOP_K = 7


def deep_tree(size, noise=1.5):
    """One container in ten is flattened away in the target, and one field in ten has no counterpart."""
    random = Random(size)
    counterparts, containers, homes = {}, ["$"], {"$": "$"}
    for number in range(size):
        parent = random.choice(containers[-6:] if random.random() < 0.97 else containers)
        path = f"{parent}.s{number}"
        counterparts[path] = f"{homes[parent]}.t{number}"
        if random.random() < 0.18 and path.count(".") < 14:
            containers.append(path)
            homes[path] = homes[parent] if random.random() < 0.1 else counterparts[path]
    return _noisy(counterparts, noise, random)


def noisy_tree(size):
    return deep_tree(size, noise=2.5)


def flat_table(size):
    return _noisy({f"$.s{number}": f"$.t{number}" for number in range(size)}, 1.5, Random(size))


def identical_blocks(size, width=9):
    """Every block scores exactly alike against each of its nearest blocks."""
    count = size // (width + 1)
    unary = {}
    for block in range(count):
        first = max(0, min(block - TOP_K // 2, count - TOP_K))
        for other in range(first, min(first + TOP_K, count)):
            unary[f"$.s{block}", f"$.t{other}"] = 0.5
            for column in range(width):
                unary[f"$.s{block}.c{column}", f"$.t{other}.c{column}"] = 1 + column / 4
    return _with_terms(unary, lambda mean: mean)


def tangle(size):
    """Dense terms of both signs on one small table, which no search settles quickly."""
    random = Random(size)
    unary = {
        (f"$.s{one}", f"$.t{other}"): random.gauss(1, 0.3) for one in range(size) for other in range(size)
    }
    terms = {couple: random.gauss(0, 1) for couple in combinations(unary, 2) if random.random() < 0.3}
    return scores_of(unary, terms)


def _noisy(counterparts, noise, random):
    targets = list(counterparts.values())
    unary = {}
    for position, (source, target) in enumerate(counterparts.items()):
        nearby = targets[max(0, position - 12) : position + 12]
        for rank in range(TOP_K):
            rival = random.choice(nearby if random.random() < 0.6 else targets)
            unary[source, rival] = random.gauss(-1.5 - 0.7 * rank, noise)
        if random.random() < 0.9:
            unary[source, target] = random.gauss(2, noise)
    for (source, target), score in list(unary.items()):
        if score > 0 and "$" not in (parents := (parent_of(source), parent_of(target))):
            unary.setdefault(parents, random.gauss(-3, noise))
    return _with_terms(unary, lambda mean: random.gauss(mean, 0.4), targets)


def _with_terms(unary, draw, targets=()):
    """Terms with the parent pair, and between matches of adjacent siblings that stay siblings."""
    terms, targets_of, children = {}, defaultdict(list), defaultdict(list)
    for source, target in unary:
        targets_of[source].append(target)
        if (parents := (parent_of(source), parent_of(target))) in unary:
            terms[parents, (source, target)] = draw(0.5)
    for source in targets_of:
        children[parent_of(source)].append(source)
    for siblings in children.values():
        for left, right in pairwise(siblings):
            for one in targets_of[left]:
                for other in targets_of[right]:
                    if one != other and parent_of(one) == parent_of(other):
                        terms[(left, one), (right, other)] = draw(0.15)
    return scores_of(unary, terms, targets=targets)
