"""Naming what a file holds, when that is not the text that was expected."""

import re

from ari_cli.support.errors import AriError

_SIGNATURES = (
    (rb"\xff\xfe\0\0|\0\0\xfe\xff", "is UTF-32, not UTF-8 text; pass --encoding utf-32"),
    (rb"\xff\xfe|\xfe\xff", "is UTF-16, not UTF-8 text; pass --encoding utf-16"),
    (rb"\x1f\x8b", "is compressed with gzip; give it the suffix .gz, or unpack it"),
    (rb"BZh[1-9]1AY", "is compressed with bzip2; give it the suffix .bz2, or unpack it"),
    (rb"\xfd7zXZ", "is compressed with xz; give it the suffix .xz, or unpack it"),
    (rb"\x28\xb5\x2f\xfd", "is compressed with zstd; give it the suffix .zst, or unpack it"),
    (rb"PAR1[\0-\x1f]", "is a Parquet file; give it the suffix .parquet"),
    (rb"Obj\x01", "is an Avro file; give it the suffix .avro"),
    (
        rb"PK\x03\x04",
        "is a workbook or a zip archive; give a workbook the suffix .xlsx, and unpack an archive",
    ),
    (
        rb"\xd0\xcf\x11\xe0",
        "is an old or encrypted Office file; save it as .xlsx with no password, or as CSV",
    ),
    (rb"SQLite format 3\0", "is an SQLite database; give it the suffix .sqlite"),
    (rb"PGDMP", "is a Postgres archive; export a table as CSV, or its DDL as a .sql file"),
    (rb"ARROW1|FEA1", "is an Arrow file, which is not read; save it as Parquet"),
    (rb"ORC[\0-\x1f]", "is an ORC file, which is not read; save it as Parquet"),
    (rb"%PDF-", "is a PDF, which is not read; export the data as CSV or JSON"),
    (rb"[^\0]{0,15}\0", "is not UTF-8 text; name its encoding with --encoding, or export it as CSV or JSON"),
)


def refuse_other_content(head: bytes, name: str) -> None:
    for signature, cause in _SIGNATURES:
        if re.match(signature, head):
            raise AriError(f"{name}: {cause}")
