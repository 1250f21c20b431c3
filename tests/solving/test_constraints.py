import pytest

from ari_cli.artifacts.common import Constraints
from ari_cli.schema.fields import Field
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.proposal import solve
from ari_cli.support.errors import AriError
from tests.solving.instances import scores_of

AX, AY, BY = ("$.a", "$.x"), ("$.a", "$.y"), ("$.b", "$.y")
BELOW_AX, BELOW_AY = ("$.a.one", "$.x.one"), ("$.a.two", "$.y.two")
UNARY = {AX: 3.0, AY: 1.0, BY: 2.0, BELOW_AX: 1.0, BELOW_AY: -1.0}


def statuses(scores, **options):
    return {(row.source, row.target): row.status for row in solve(scores, SolveOptions(**options)).matches}


@pytest.mark.parametrize(
    ("stated", "hierarchy", "named"),
    [
        ({"pins": [AX], "bans": [AX]}, "off", ["the pin $.a -> $.x is also forbidden"]),
        (
            {"pins": [AX, BY], "exclusions": [(AX, BY)]},
            "off",
            ["$.a -> $.x", "$.b -> $.y exclude each other"],
        ),
        ({"pins": [("$.b", "$.x.one")]}, "strict", ["$.b -> $.x.one", "different depths"]),
        ({"pins": [BELOW_AX], "bans": [AX]}, "strict", ["$.a -> $.x (which the pin $.a.one", "forbidden"]),
        (
            {"pins": [BELOW_AX, BELOW_AY]},
            "strict",
            ["$.a.one -> $.x.one", "$.a.two -> $.y.two", "both use $.a"],
        ),
        ({"pins": [BELOW_AX], "closed_targets": ["$.x"]}, "strict", ["$.a.one -> $.x.one", "uses $.x"]),
        ({"pins": [("$.a.onne", "$.x")]}, "off", ["pin", "no field $.a.onne", "did you mean $.a.one?"]),
    ],
)
def test_a_contradiction_is_named(stated, hierarchy, named):
    with pytest.raises(AriError) as raised:
        statuses(scores_of(UNARY, constraints=Constraints(**stated)), hierarchy=hierarchy)
    assert [part for part in named if part not in str(raised.value)] == []


def test_a_pin_is_accepted_even_if_it_is_no_candidate_and_displaces_its_rivals():
    scores = scores_of({AX: 3.0, AY: 1.0, BY: 2.0}, constraints=Constraints(pins=[("$.b", "$.x")]))
    assert statuses(scores) == {("$.b", "$.x"): "accepted", AY: "needs-review"}


def test_a_boolean_joins_an_object_only_by_a_pin():
    types = {
        "sources": [Field(path="$.a", types=("boolean", "null"))],
        "targets": [Field(path="$.x", types=("object",))],
    }
    assert statuses(scores_of({AX: 9.0, AY: 3.0}, **types)) == {AY: "confident"}
    assert statuses(scores_of({AX: 9.0}, **types, constraints=Constraints(pins=[AX]))) == {AX: "accepted"}


def test_containers_are_confident_only_with_a_match_below_them():
    assert statuses(scores_of({AX: 9.0, BELOW_AX: 9.0}))[AX] == "confident"
    assert statuses(scores_of({AX: 9.0, BELOW_AX: -9.0})) == {AX: "needs-review"}
