from ari_cli.schema.languages import known_languages
from ari_cli.schema.languages.json_schema.documents import Document
from ari_cli.schema.languages.protocol import SchemaLanguage
from ari_cli.schema.reader import read_schema
from tests.schema.reading import paths, write


def test_a_row_of_the_table_is_all_that_a_language_needs(tmp_path, monkeypatch):
    def read(file, fragment):
        translation = {"title": fragment, "properties": dict.fromkeys(file.content.decode().split(), True)}
        return Document(translation, file.name, file.path).root

    monkeypatch.setattr(known_languages, "LANGUAGES", (SchemaLanguage((".names",), read),))
    file = write(tmp_path / "a.names", "id total")
    schema = read_schema(f"{file}#Order")
    assert (schema.name, paths(schema), schema.files) == ("Order", ["$.id", "$.total"], (file.resolve(),))
