"""Patterns for texts with a well-known form. Examples choose one, and need not show all its variants."""

# The secondary unit designators of English-language addresses.
_UNIT_WORDS = "apt|apartment|unit|ste|suite|bldg?|building|fl|floor|flat|rm|room|lot|spc|trlr|dept|ofc|rear"
UNIT = rf"(?:#|(?i:{_UNIT_WORDS})\b)"
HOUSE_NUMBER = r"\d\S*(?: \d/\d\S*)?"  # 12, 12B, 12-14 or 12 1/2
_HOST = r"^[a-z][a-z0-9+.-]*://(?:[^/@]*@)?"

KNOWN_PIECES = [
    # A street line with the number first: the number, the street with and without its unit, and the unit.
    (rf"^({HOUSE_NUMBER})\s", 2.5),
    (rf"^(?:{HOUSE_NUMBER}\s+)?(.+?)\s*$", 2.6),
    (rf"^(?:{HOUSE_NUMBER}\s+)?(.+?)(?:,?\s+{UNIT}.*)?\s*$", 2.7),
    (rf"^(.+?)(?:,?\s+{UNIT}.*)?\s*$", 3.5),
    (rf"^(?:{HOUSE_NUMBER}\s+)?\S.*?,?\s+({UNIT}.*?)\s*$", 2.7),
    # With the number last, and perhaps more after a comma.
    (r"^([^,]+?)(?:\s+\d\S*(?: ?[A-Za-z])?)?\s*(?:,|$)", 3.5),
    (r"^(?:[^,]*?\s)?(\d\S*?(?: ?[A-Za-z])?)\s*(?:,|$)", 3.5),
    # A URL: the host, the path, and the query.
    (rf"{_HOST}([^/:?#]+)", 2.5),
    (rf"{_HOST}(?:www\.)?([^/:?#]+)", 3.0),
    (rf"{_HOST}[^/?#]*(/[^?#]*)", 2.5),
    (rf"{_HOST}[^?#]*\?([^#]*)", 2.5),
]
