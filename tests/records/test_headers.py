import pytest

from ari_cli.schema.reader import read_schema
from ari_cli.support.errors import AriError
from tests.schema.reading import write


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("Ann Lee,ann@example.com,n/a\nBo Ek,bo@example.com,41\n", "column 2 is an email address"),
        ("Ann Lee,ann@example.com\nBo Ek,\nCy Ng,cy@example.com\n", "column 2 is an email address"),
        ("Ann Lee,zoë@example.com\n", "column 2 is an email address"),
        ("Ann Lee;31.01.1984\nBo Ek;1.2.1990\n", "column 2 is a date"),
        ("Ann Lee,2025-01-31 10:00\nBo Ek,2025-02-01 11:30\n", "column 2 is a date"),
        ("Ann Lee,+49 30 123456\nBo Ek,(030) 654321\n", "column 2 is a phone number"),
        ("Ann Lee,01234\nBo Ek,10115\n", "column 2 is a number"),
        ("Ann Lee,,34\nBo Ek,7,41\n", "column 3 is a number"),
        ("C-1001,Ann Lee\nC-1002,Bo Ek\n", "column 1 is a code"),
    ],
)
def test_a_record_in_the_place_of_the_header_is_refused(tmp_path, text, sign):
    with pytest.raises(AriError, match=f"a.csv, line 1: .*{sign}.*add a header row") as refusal:
        read_schema(write(tmp_path / "a.csv", text))
    assert "Ann Lee" not in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee,Oslo\nBo Ek,Rome\n",
        "Ann\nBo\nCy\n",
        "ann,active\nbo,closed\ncy,active\n",
        "Ann Lee,1984\nBo Ek,1990\n",
        "Ann Lee,34,unknown\nBo Ek,41,7\n",
    ],
)
def test_a_doubtful_header_is_named(tmp_path, text):
    [warning] = read_schema(write(tmp_path / "a.csv", text)).warnings
    assert "a.csv, line 1: is read as the header, but looks like a record" in warning
    assert "add a header row" in warning


@pytest.mark.parametrize(
    "text",
    [
        "country,2023,2024\nNorway,5,6\n",
        "2023,2024\n5,6\n",
        "shop,2025-01-31,2025-02-28\nOslo,5,6\n",
        "pupil,1,2,3\nAnn,5,6,4\n",
        "Full Name,City\nAnn Lee,Oslo\n",
        "Species,Legs\nLion,4\n",
        "http://example.com/id,http://example.com/licence\nx,http://example.com/free\n",
        "a,b\nx,y\na,b\n",
    ],
)
def test_a_real_header_passes_in_silence(tmp_path, text):
    schema = read_schema(write(tmp_path / "a.csv", text))
    assert [field.name for field in schema.fields] == text.partition("\n")[0].split(",")
    assert schema.warnings == ()
