from ari_cli.compute.compiler import checked, evaluator
from ari_cli.values.scalars import exact, json_text


def result(text, **inputs):
    """As JSON text, since 1.0 == 1 == True in Python."""
    return json_text(evaluator(checked(text, list(inputs)))(exact(list(inputs.values()))))
