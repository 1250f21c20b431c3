"""What stands where a record has no value."""

from enum import Enum


class Absent(Enum):
    """No value at all, which is not null."""

    ABSENT = "absent"


ABSENT = Absent.ABSENT
