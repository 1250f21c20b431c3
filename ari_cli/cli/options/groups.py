"""Options that always come together. A command takes a group as one parameter."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


class OptionGroup:
    """A subclass declares its options as a function's parameters would, each with its default."""

    def __init__(self, values: dict[str, Any]) -> None:
        names = inspect.get_annotations(type(self))
        self.given = {name: values[name] for name in names if values[name] is not None}  # as keywords


def with_groups_spread(run: Callable[..., None]) -> Callable[..., None]:
    """The command as typer must see it, with a parameter for each option."""
    parameters, groups = [], {}
    for parameter in inspect.signature(run).parameters.values():
        group = parameter.annotation
        if isinstance(group, type) and OptionGroup in group.__bases__:
            groups[parameter.name] = group
            parameters += [
                parameter.replace(name=name, annotation=annotation, default=getattr(group, name))
                for name, annotation in group.__annotations__.items()
            ]
        else:
            parameters.append(parameter)
    grouped = {name for group in groups.values() for name in group.__annotations__}

    @wraps(run)
    def command(**values: Any) -> None:
        own = {name: value for name, value in values.items() if name not in grouped}
        run(**own, **{name: group(values) for name, group in groups.items()})

    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command
