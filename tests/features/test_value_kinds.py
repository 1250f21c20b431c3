import pytest

from ari_cli.features.value_kinds import concept_of_samples


@pytest.mark.parametrize(
    ("concept", "samples"),
    [
        ("email", ["ada@example.org", "n/a", "b.c@mail.example.com"]),
        ("phone", ["+49 30 901820", "(555) 010-9999", "04 95 00 21 39"]),
        ("instant", ["31.12.2024", "May 29, 1953", "2024-01-02T03:04:05Z", "20240102"]),
        ("position", [48.85661, -2.35222]),
        ("currency", ["EUR", "usd", "XOF"]),
        ("country", ["DE", "FR", "CA", "JP"]),
        ("region", ["DE", "TX", "CA", "NY"]),
        ("ip", ["192.0.2.1", "2001:db8::1"]),
        ("", [12.5, 3, 1999.99]),
        ("", ["red", "green"]),
        ("", [True, None]),
    ],
)
def test_values_show_their_concept(concept, samples):
    assert concept_of_samples(samples) == concept
