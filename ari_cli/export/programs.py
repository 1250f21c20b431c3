"""Render a plan as a program."""

from collections.abc import Iterable
from typing import assert_never

from ari_cli.export.languages import Language
from ari_cli.export.snippets import Snippet, SnippetWriter
from ari_cli.export.value_calls import filter_calls, operation_calls, step_calls
from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.compile import Plan
from ari_cli.migration.plan.nodes import Node, Read
from ari_cli.schema.fields import NO_SIGNS
from ari_cli.schema.paths import Wildcard
from ari_cli.support.errors import AriError
from ari_cli.support.wording import listing
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import json_text


def render_program(plan: Plan, language: Language) -> str:
    if plan.is_regrouped:
        raise AriError(f'{language.name} cannot express "each" or "group_by" in the header; use `ari apply`')
    code = SnippetWriter(language)
    body = _NodeWriter(code).program(plan)
    if code.refusals:
        raise AriError(
            f"{language.name} cannot express these rows; change them, or use `ari apply`:"
            + listing([*code.refusals])
        )
    return language.program(body)


class _NodeWriter:
    def __init__(self, code: SnippetWriter) -> None:
        self._code, self._language = code, code.language
        self._bodies: dict[int, nodes.Body] = {}

    def program(self, plan: Plan) -> str:
        root = self._node(plan.root, 0)
        if plan.blank is ABSENT:
            made = self._code.call("required", root)
        else:
            made = self._code.call("otherwise", root, plan.blank)
        record = self._code.call("record", plan.record_types, self._code.function(_scope(0), made))
        return self._code.chain(record, ("exact",))

    def _node(self, node: Node, depth: int) -> Snippet:
        match node:
            case nodes.Value(read, operations, place):
                self._code.place = place
                return self._code.chain(self._read(read), *operation_calls(self._code, operations))
            case nodes.Calculated(place=place):
                self._code.place = place
                self._code.refuse("a computed row")
                return self._code.literal(None)
            case nodes.Constant(value, place):
                self._code.place = place
                return self._code.literal(value)
            case nodes.Remnant(read, types):
                return self._code.chain(self._read(read), ("remnant", types))
            case nodes.Joined(parts):
                texts = self._object(enumerate(part for _, part in parts), depth)
                return self._code.chain(texts, ("joined", [separator for separator, _ in parts]))
            case nodes.Members(members, blanks):
                made = self._code.chain(self._object(members.items(), depth), ("nonempty",))
                return self._code.chain(made, ("completed", blanks)) if blanks else made
            case nodes.Slots(slots):
                return self._code.chain(self._object(enumerate(slots), depth), ("slots",))
            case nodes.Each():
                return self._each(node, depth)
            case nodes.Records(inner):
                return self._node(inner, depth)
            case nodes.Marked(inner, marks):
                return self._code.chain(self._node(inner, depth), ("marked", marks))
            case nodes.Concatenated(parts):
                return self._code.chain(self._object(enumerate(parts), depth), ("concatenated",))
            case nodes.Merged(forms, _, by_position):
                return self._code.chain(self._object(enumerate(forms), depth), ("merged", by_position))
            case nodes.Otherwise(first, second):
                return self._or_else(self._node(first, depth), self._node(second, depth))
            case nodes.Guarded(reads, inner):
                made = self._code.function("$present", self._node(inner, depth))
                return self._code.chain(
                    self._object(enumerate(reads), depth), ("nonempty",), ("provided", made)
                )
            case nodes.Defined():
                return self._defined(node, depth)
            case nodes.Call():
                return self._recurring(node)
            case nodes.Kept(place=place):
                self._code.place = place
                self._code.refuse("a copy of all that no other row names")
                return self._code.literal(None)
        assert_never(node)

    def _defined(self, node: nodes.Defined, depth: int) -> Snippet:
        """A function that calls itself. Where its object is absent it runs on null, for the constants."""
        (number, body), *others = node.bodies.items()
        if others:  # only a same row has more, and any of them refuses it
            return self._node(others[0][1].node, depth)
        self._bodies[number] = body
        function = self._code.function(_scope(depth + 1), self._node(body.node, depth + 2))
        made = self._run(number, self._code.call("otherwise", self._read(node.read), None))
        return Snippet(self._language.definition.format(name=_body(number), function=function, body=made))

    def _recurring(self, node: nodes.Call) -> Snippet:
        made = None
        for option in reversed(node.options):
            (signs,) = option.signs or [NO_SIGNS]  # only a same row has more
            tags = [{"key": key, "texts": texts} for key, texts in signs.tags]
            value = self._code.chain(self._read(node.read), ("of_branch", signs.other_keys, tags))
            run = self._run(option.number, "$value")
            if node.is_element and (blank := self._bodies[option.number].blank) is not ABSENT:
                run = self._code.call("otherwise", run, blank)
            own = self._code.chain(value, ("provided", self._code.function("$value", run)))
            made = own if made is None else self._or_else(own, made)
        assert made is not None
        return made

    def _or_else(self, first: Snippet, second: Snippet) -> Snippet:
        """The second may fail, so it runs only where the first is absent."""
        return self._code.call("or_else", first, self._code.function("$absent", second))

    def _run(self, number: int, value: str) -> Snippet:
        return self._code.chain(value, (_body(number),))

    def _each(self, node: nodes.Each, depth: int) -> Snippet:
        read = self._read(node.read)
        blank = None if node.blank is ABSENT else node.blank
        item = self._code.function(_scope(depth + 1), self._node(node.item, depth + 1))
        elements = self._code.chain(read, *filter_calls(self._code, node.only)) if node.only else read
        if node.skips:
            made = self._code.chain(elements, ("each_made", item))
        elif node.wildcard is Wildcard.ITEMS:
            made = self._code.chain(elements, ("each_item", item, blank))
        else:
            made = self._code.chain(read, ("each_value", item, blank, node.named_keys))
        if node.keeps_null:
            made = self._code.call("otherwise", made, self._code.chain(read, ("remnant", ["null"])))
        if node.spread:
            made = self._code.call("spreading", made, self._object(enumerate(node.spread), depth))
        return made

    def _read(self, read: Read) -> Snippet:
        return self._code.chain(_scope(read.scope), *step_calls(self._code, read.steps))

    def _object(self, members: Iterable[tuple[str | int, Node | Read | None]], depth: int) -> Snippet:
        lines = []
        for key, member in members:
            if member is not None:
                value = self._read(member) if isinstance(member, Read) else self._node(member, depth)
                self._code.check_key(str(key))
                lines.append(self._language.member.format(key=json_text(str(key)), value=value))
        indented = ",\n".join(lines).replace("\n", "\n  ")
        return Snippet(self._language.members.format(f"\n  {indented}\n"))


def _body(number: int) -> str:
    return f"definition{number}"


def _scope(depth: int) -> str:
    return f"$item{depth}" if depth else "$source"
