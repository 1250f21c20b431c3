"""Render a plan as a program. Users' text only ever enters it as a JSON literal."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any, assert_never

from ari_cli.artifacts.conversions import ABSENT, Split
from ari_cli.export.date_calls import Call, Pattern, date_calls
from ari_cli.export.languages import Language
from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.compile import Plan
from ari_cli.migration.plan.nodes import Node, Operation, Read
from ari_cli.schema.fields import NO_SIGNS
from ari_cli.schema.paths import Filter, Wildcard
from ari_cli.support.errors import AriError
from ari_cli.support.wording import listing
from ari_cli.values.date_rules import Dates
from ari_cli.values.scalars import cast_order, json_text


class _Snippet(str):
    """An argument that is already part of the program."""


def render_program(plan: Plan, language: Language) -> str:
    if plan.is_regrouped:
        raise AriError(f'{language.name} cannot express "each" or "group_by" in the header; use `ari apply`')
    writer = _ProgramWriter(language)
    body = writer.program(plan)
    if writer.refusals:
        raise AriError(
            f"{language.name} cannot express these rows; change them, or use `ari apply`:"
            + listing([*writer.refusals])
        )
    return language.program(body)


class _ProgramWriter:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._place = ""  # of the row that was written last
        self._bodies: dict[int, nodes.Body] = {}
        self.refusals: dict[str, None] = {}

    def program(self, plan: Plan) -> str:
        root = self._node(plan.root, 0)
        if plan.blank is ABSENT:
            made = self._call("required", root)
        else:
            made = self._call("otherwise", root, plan.blank)
        record = self._call("record", plan.record_types, self._function(_scope(0), made))
        return self._chain(record, ("exact",))

    def _node(self, node: Node, depth: int) -> _Snippet:
        match node:
            case nodes.Value(read, operations, place):
                self._place = place
                return self._chain(self._read(read), *self._operations(operations))
            case nodes.Calculated(place=place):
                self._place = place
                self._refuse("a computed row")
                return self._literal(None)
            case nodes.Constant(value, place):
                self._place = place
                return self._literal(value)
            case nodes.Remnant(read, types):
                return self._chain(self._read(read), ("remnant", types))
            case nodes.Joined(parts):
                texts = self._object(enumerate(part for _, part in parts), depth)
                return self._chain(texts, ("joined", [separator for separator, _ in parts]))
            case nodes.Members(members, blanks):
                made = self._chain(self._object(members.items(), depth), ("nonempty",))
                return self._chain(made, ("completed", blanks)) if blanks else made
            case nodes.Slots(slots):
                return self._chain(self._object(enumerate(slots), depth), ("slots",))
            case nodes.Each():
                return self._each(node, depth)
            case nodes.Records(inner):
                return self._node(inner, depth)
            case nodes.Marked(inner, marks):
                return self._chain(self._node(inner, depth), ("marked", marks))
            case nodes.Concatenated(parts):
                return self._chain(self._object(enumerate(parts), depth), ("concatenated",))
            case nodes.Merged(forms, _, by_position):
                return self._chain(self._object(enumerate(forms), depth), ("merged", by_position))
            case nodes.Otherwise(first, second):
                return self._or_else(self._node(first, depth), self._node(second, depth))
            case nodes.Guarded(reads, inner):
                made = self._function("$present", self._node(inner, depth))
                return self._chain(self._object(enumerate(reads), depth), ("nonempty",), ("provided", made))
            case nodes.Defined():
                return self._defined(node, depth)
            case nodes.Call():
                return self._recurring(node)
            case nodes.Kept(place=place):
                self._place = place
                self._refuse("a copy of all that no other row names")
                return self._literal(None)
        assert_never(node)

    def _defined(self, node: nodes.Defined, depth: int) -> _Snippet:
        """A function that calls itself. Where its object is absent it runs on null, for the constants."""
        (number, body), *others = node.bodies.items()
        if others:  # only a same row has more, and any of them refuses it
            return self._node(others[0][1].node, depth)
        self._bodies[number] = body
        function = self._function(_scope(depth + 1), self._node(body.node, depth + 2))
        made = self._run(number, self._call("otherwise", self._read(node.read), None))
        return _Snippet(self._language.definition.format(name=_body(number), function=function, body=made))

    def _recurring(self, node: nodes.Call) -> _Snippet:
        made = None
        for option in reversed(node.options):
            (signs,) = option.signs or [NO_SIGNS]  # only a same row has more
            tags = [{"key": key, "texts": texts} for key, texts in signs.tags]
            value = self._chain(self._read(node.read), ("of_branch", signs.other_keys, tags))
            run = self._run(option.number, "$value")
            if node.is_element and (blank := self._bodies[option.number].blank) is not ABSENT:
                run = self._call("otherwise", run, blank)
            own = self._chain(value, ("provided", self._function("$value", run)))
            made = own if made is None else self._or_else(own, made)
        assert made is not None
        return made

    def _or_else(self, first: _Snippet, second: _Snippet) -> _Snippet:
        """The second may fail, so it runs only where the first is absent."""
        return self._call("or_else", first, self._function("$absent", second))

    def _run(self, number: int, value: str) -> _Snippet:
        return self._chain(value, (_body(number),))

    def _each(self, node: nodes.Each, depth: int) -> _Snippet:
        read = self._read(node.read)
        blank = None if node.blank is ABSENT else node.blank
        item = self._function(_scope(depth + 1), self._node(node.item, depth + 1))
        elements = self._chain(read, *self._meeting(node.only)) if node.only else read
        if node.skips:
            made = self._chain(elements, ("each_made", item))
        elif node.wildcard is Wildcard.ITEMS:
            made = self._chain(elements, ("each_item", item, blank))
        else:
            made = self._chain(read, ("each_value", item, blank, node.named_keys))
        if node.keeps_null:
            made = self._call("otherwise", made, self._chain(read, ("remnant", ["null"])))
        if node.spread:
            made = self._call("spreading", made, self._object(enumerate(node.spread), depth))
        return made

    def _read(self, read: Read) -> _Snippet:
        return self._chain(_scope(read.scope), *self._steps(read.steps))

    def _meeting(self, step: Filter) -> Iterator[Call]:
        for place, value in step.conditions:
            yield "meeting", self._function("$value", self._chain("$value", *self._steps(place))), value

    def _steps(self, steps: nodes.SourceSteps) -> Iterator[Call]:
        for step in steps:
            if isinstance(step, str):
                yield "field", step
            elif isinstance(step, nodes.Choice):
                for below, text in step.where:
                    yield "having", self._function("$value", self._chain("$value", *self._steps(below))), text
                yield ("sole",) if step.position is None else ("element", step.position)
            elif isinstance(step, Filter):
                yield from self._meeting(step)
                yield ("sole",)
            else:
                yield "element", step

    def _operations(self, operations: Sequence[Operation]) -> Iterator[Call]:
        was_scaled = False
        for operation in operations:
            if was_scaled and isinstance(operation, nodes.Cast) and cast_order(operation.types) == ["string"]:
                self._refuse("a scaled number as text, whose last zeros would be lost")
            was_scaled = was_scaled or isinstance(operation, nodes.Scale)
            yield from self._operation(operation)
        if nodes.OmitNull() in operations:
            yield ("not_null",)

    def _operation(self, operation: Operation) -> list[Call]:
        match operation:
            case nodes.OmitNull():
                return []  # it comes last
            case nodes.Only(types):
                return [("remnant", [*types, "null"])]
            case nodes.Unwrap():
                return [("unwrapped",)]
            case Split(separator=separator, position=position, rest=rest):
                return [("pieces", separator) if position is None else ("piece", separator, position, rest)]
            case nodes.Lookup(table, otherwise):
                return [("looked_up", table) if otherwise is ABSENT else ("looked_up_or", table, otherwise)]
            case nodes.Respell(spellings):
                return [("respelled", spellings)]
            case Dates():
                try:
                    return date_calls(operation)
                except ValueError as error:
                    self._refuse(str(error))
                    return []
            case nodes.Scale(factor):
                sign, digits, exponent = factor.as_tuple()
                return [("scaled", int(Decimal((sign, digits, 0))), exponent)]
            case nodes.Cast(types):
                return [("cast", list(dict.fromkeys([*cast_order(types), *types])))]
            case nodes.Items(operations, wrap):
                each = self._function("$value", self._chain("$value", *self._operations(operations)))
                calls: list[Call] = []
                if wrap:
                    calls.append(("as_list",))
                if operations:
                    calls.append(("items", each))
                return calls
            case nodes.JoinItems(separator):
                return [("joined_items", separator)]
        assert_never(operation)

    def _object(self, members: Iterable[tuple[str | int, Node | Read | None]], depth: int) -> _Snippet:
        lines = []
        for key, member in members:
            if member is not None:
                value = self._read(member) if isinstance(member, Read) else self._node(member, depth)
                self._check_key(str(key))
                lines.append(self._language.member.format(key=json_text(str(key)), value=value))
        indented = ",\n".join(lines).replace("\n", "\n  ")
        return _Snippet(self._language.members.format(f"\n  {indented}\n"))

    def _chain(self, start: str, *calls: Call) -> _Snippet:
        return _Snippet(self._language.pipe.join([start, *(self._call(*call) for call in calls)]))

    def _call(self, name: str, *arguments: Any) -> _Snippet:
        return _Snippet(self._language.call(name, [*map(self._literal, arguments)]))

    def _function(self, variable: str, body: str) -> _Snippet:
        return _Snippet(self._language.function.format(variable=variable, body=body))

    def _literal(self, value: Any) -> _Snippet:
        if isinstance(value, _Snippet):
            return value
        if isinstance(value, Pattern):
            return _Snippet(self._language.pattern(value.text))
        self._check_value(value)
        return _Snippet(json_text(value))

    def _check_value(self, value: Any) -> None:
        if isinstance(value, dict):
            for key, member in value.items():
                self._check_key(key)
                self._check_value(member)
        elif isinstance(value, list):
            for item in value:
                self._check_value(item)
        elif isinstance(value, int | Decimal) and not _fits_double(value):
            self._refuse(f"the number {value}, which would be rounded")

    def _check_key(self, key: str) -> None:
        prefix = self._language.reserved_prefix
        if prefix and key.startswith(prefix):
            self._refuse(f"a key that starts with {prefix}")

    def _refuse(self, what: str) -> None:
        self.refusals[f"{self._place}: {what}"] = None


def _fits_double(number: int | Decimal) -> bool:
    return -(2**53) < number < 2**53 and Decimal(repr(float(number))) == number


def _body(number: int) -> str:
    return f"definition{number}"


def _scope(depth: int) -> str:
    return f"$item{depth}" if depth else "$source"
