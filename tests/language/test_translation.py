import pytest

from ari_cli.features.wordings import wordings_of
from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.schema.reader import schema_from_document


def read(names, lexicon=None):
    fields = schema_from_document({"properties": {name: {} for name in names.split()}}).fields
    return ", ".join(" ".join(wording.name) for wording in wordings_of(fields, lexicon or built_in_lexicon()))


@pytest.mark.parametrize(
    ("names", "english"),
    [
        ("Zahlungsart Bruttobetrag Werkzeugnummer", "payment type, gross amount, werkzeug number"),
        ("Größe GROESSE Straßen", "size, size, street"),
        ("prix_unitaire adresse_de_livraison_2", "unit price, delivery address 2"),
        ("nom prénom", "last name, first name"),
        ("nombre apellidos", "first name, last name"),
        ("nombre_cliente fechaPedido", "customer name, order date"),
        ("data cidade endereço", "date, city, address"),
        ("cap città cognome", "postal code, city, last name"),
        ("factuurdatum afleveradres", "invoice date, delivery address"),
    ],
)
def test_foreign_names_are_read_as_english(names, english):
    assert read(names) == english


def test_english_names_that_are_also_foreign_words_stay():
    assert read("data tag art land cap via kind custno") == "data, tag, art, land, cap, via, kind, custno"


def test_a_few_foreign_names_leave_the_english_ones_alone():
    names = "tag Kundennummer Vorname Lieferdatum " + " ".join(f"item{number}" for number in range(30))
    assert read(names).startswith("tag, customer number, first name, delivery date, item 0")


def test_a_users_own_term_outranks_the_glossary():
    lexicon = built_in_lexicon().with_equivalents([["shelf", "lager"]])
    assert read("Lager Menge Preis", lexicon) == "lager, quantity, price"
