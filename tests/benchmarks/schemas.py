"""Seeded pairs of schemas of any size, with their gold and source records."""

import json
from dataclasses import dataclass, field
from random import Random

from tests.support import write_json, write_jsonl

# Words that the two sides spell differently are written source/target.
_THINGS = """customer/client supplier/vendor order/purchase invoice/bill shipment/delivery product/item
    warehouse employee/staff account contract/agreement payment refund carrier ticket/case device vehicle
    policy claim project campaign branch/office patient course asset loan booking/reservation route
    sensor meter parcel"""
_ASPECTS = """primary/main previous/prior planned/scheduled actual default legacy external internal
    monthly annual local regional pending approved initial final backup preferred temporary/temp overdue"""
_VALUES = {
    "string": """name identifier/id description/desc status/state code email phone/telephone city/town country
        comment/note category/kind url/link currency language/lang""",
    "number": "amount/amt price/cost weight discount rate balance latitude/lat",
    "integer": "quantity/qty count version priority year",
    "boolean": "enabled/active verified deleted/removed",
}
_LEAVES = [(kind, word) for kind, words in _VALUES.items() for word in words.split()]
_EXAMPLES = {"string": "some text", "number": 19.5, "integer": 7, "boolean": True}
_BLOCK = 9


@dataclass
class Node:
    words: tuple[str, ...]
    kind: str = "object"
    children: list["Node"] = field(default_factory=list)
    sides: tuple[int, ...] = (0, 1)  # which schemas have it
    taken: set = field(default_factory=set)  # the children's words

    def name(self, side):
        first, *rest = (word.split("/")[-side] for word in self.words)
        return first + "".join(map(str.title, rest)) if side else "_".join([first, *rest])

    def schema(self, side):
        members = {child.name(side): child.schema(side) for child in self.children if side in child.sides}
        return {"type": self.kind} | ({"properties": members} if self.kind == "object" else {})

    def record(self):
        members = {child.name(0): child.record() for child in self.children if 0 in child.sides}
        return _EXAMPLES.get(self.kind, members)

    def gold(self, source="$", target="$"):
        for child in self.children:
            if len(child.sides) == 2:
                paths = f"{source}.{child.name(0)}", f"{target}.{child.name(1)}"
                yield dict(zip(("source", "target"), paths, strict=True))
                yield from child.gold(*paths)


def _add(parent, random, pools, kind=None):
    """A child with a new name. One leaf in five is on one side only."""
    while True:
        leaf_kind, leaf = random.choice(_LEAVES)
        words = (*(random.choice(pool.split()) for pool in pools), *([] if kind else [leaf]))
        if words not in parent.taken:
            break
    parent.taken.add(words)
    sides = (0, 1) if kind else random.choices([(0, 1), (0,), (1,)], [8, 1, 1])[0]
    parent.children.append(Node(words, kind or leaf_kind, sides=sides))
    return parent.children[-1]


def _filled(size, add):
    """Calls `add` until the source has `size` fields."""
    for _ in range(size):
        while 0 not in add().sides:
            pass


def deep_tree(size, random):
    root = Node(())
    containers = [(root, 0)]

    def add():
        parent, depth = random.choice(containers[-6:] if random.random() < 0.97 else containers)
        if random.random() > 0.15 and len(parent.children) < 25:
            return _add(parent, random, [_ASPECTS] * (random.random() < 0.5))
        if depth > 11:
            parent, depth = random.choice([entry for entry in containers if entry[1] < 5])
        containers.append((_add(parent, random, [_ASPECTS, _THINGS], "object"), depth + 1))
        return containers[-1][0]

    _filled(size, add)
    return root


def flat_table(size, random):
    root = Node(())
    _filled(size, lambda: _add(root, random, [_ASPECTS, _THINGS]))
    return root


def identical_blocks(size, random):
    """The blocks differ in nothing but their number."""
    members = [Node((word,), kind) for kind, word in random.sample(_LEAVES, _BLOCK)]
    return Node(
        (), children=[Node(("slot/entry", str(n)), children=members) for n in range(size // (_BLOCK + 1))]
    )


SHAPES = {"deep": deep_tree, "flat": flat_table, "blocks": identical_blocks}


def write_pair(folder, shape, size, seed=0, values=0):
    """`values` is about how many the records hold in all."""
    folder.mkdir(parents=True, exist_ok=True)
    root = SHAPES[shape](size, Random(f"{shape} {size} {seed}"))
    write_json(folder / "source.json", root.schema(0))
    write_json(folder / "target.json", root.schema(1))
    write_jsonl(folder / "gold.jsonl", root.gold())
    with (folder / "records.jsonl").open("w", encoding="utf-8") as records:
        records.writelines([json.dumps(root.record()) + "\n"] * (values // size))
