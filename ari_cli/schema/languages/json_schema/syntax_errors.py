"""Apart from the YAML reader, so that catching one does not load that."""

from ari_cli.support.errors import AriError


class NotYaml(AriError):
    """A slip of syntax."""
