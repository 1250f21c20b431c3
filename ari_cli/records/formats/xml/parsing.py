"""Parsing XML with nothing fetched and no entity expanded."""

import re

from lxml import etree

from ari_cli.support.errors import AriError

# Not collect_ids=False, with which libxml2 opens the external DTD.
SAFE = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
    "huge_tree": True,  # an attachment may be over 10 MB of text
}
_PLACE = re.compile(r", line \d+, column \d+.*")


def not_well_formed(name: str, error: etree.XMLSyntaxError) -> AriError:
    cause = _PLACE.sub("", " ".join(error.msg.split()))
    advice = "correct it and run again"
    if error.code in (etree.ErrorTypes.ERR_INVALID_ENCODING, etree.ErrorTypes.ERR_UNSUPPORTED_ENCODING):
        advice = "name its encoding with --encoding"
    return AriError(f"{name}, line {max(error.lineno, 1)}: not well-formed XML ({cause}); {advice}")


def uses_entities(name: str) -> AriError:
    return AriError(
        f"{name}: has entities of its own, which are never expanded; "
        "if you trust the file, expand them first with `xmllint --noent --loaddtd --dropdtd`"
    )
