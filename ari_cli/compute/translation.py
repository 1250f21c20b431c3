"""From Python's tree of an expression to closures. Whatever is not listed here is refused."""

import ast
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from ari_cli.compute import closures, corrections, tables
from ari_cli.compute.closures import METER, Evaluate, Loop
from ari_cli.compute.functions import FUNCTIONS, Function, signature_of
from ari_cli.compute.limits import COSTLY
from ari_cli.compute.operators import ARITHMETIC, COMPARISONS, UNARY
from ari_cli.compute.parts import Part, literal
from ari_cli.compute.syntax import ParsedText
from ari_cli.compute.texts import formatted
from ari_cli.values.scalars import Rejection

_MOST_LOOPS = 10  # of one comprehension


class ClosureBuilder:
    def __init__(
        self, text: ParsedText, names: Sequence[str], named_tables: dict[str, Any], *, is_metered: bool
    ) -> None:
        self._text, self._tables, self._is_metered = text, named_tables, is_metered
        self._slots = {name: slot for slot, name in enumerate(names)}
        self._position_slot = len(names)
        self.uses_position = False
        self.listed: set[str] = set()  # the inputs that can only be meant as lists
        self.variable_count = 0
        self.steps = 0  # of one run, if it has no loop
        self.evaluate = self._closure(text.tree)

    def _closure(self, node: ast.expr) -> Evaluate:
        return self._paid(self._part(node))

    def _paid(self, part: Part, *, is_peeked: bool = False) -> Evaluate:
        self.steps += COSTLY if part.is_costly else 1
        is_free = part.is_paid or (is_peeked and part.makes_nothing)
        if not self._is_metered or (is_free and not part.is_costly):
            return part.evaluate
        return closures.metered(part.evaluate, is_costly=part.is_costly)

    def _part(self, node: ast.expr) -> Part:
        match node:
            case ast.Constant():
                return literal(self._text.value_of(node))
            case ast.Name():
                return self._name(node)
            case ast.BinOp(left, sign, right) if type(sign) in ARITHMETIC:
                return self._arithmetic(node, sign, [self._part(left), self._part(right)])
            case ast.UnaryOp(sign, operand) if type(sign) in UNARY:
                return self._gathered(node, UNARY[type(sign)], [operand])
            case ast.BoolOp(sign, operands):
                options = list(map(self._closure, operands))
                return Part(closures.first_that_is(isinstance(sign, ast.Or), options), is_paid=True)
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp(test, body, orelse):
                return Part(closures.conditional(*map(self._closure, (test, body, orelse))), is_paid=True)
            case ast.List(elements) | ast.Tuple(elements):
                return self._gathered(node, lambda *items: list(items), elements)
            case ast.Dict():
                return self._object(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.JoinedStr():
                return self._template(node)
            case ast.FormattedValue():
                return self._placeholder(node)
            case ast.ListComp(element, loops) | ast.GeneratorExp(element, loops):
                return self._comprehension(node, element, loops)
            case ast.DictComp(key, value, loops):
                pairs = self._comprehension(node, ast.copy_location(ast.List([key, value]), node), loops)
                return self._applied(node, Function(tables.object_of), [pairs])
            case ast.Call(ast.Name(name)):
                return self._call(node, name)
            case ast.Call(ast.Attribute(_, name)) | ast.Attribute(_, name):
                raise self._text.error(
                    node, corrections.for_attribute(name, is_called=isinstance(node, ast.Call))
                )
        raise self._text.error(node, corrections.for_construct(node))

    def _name(self, node: ast.Name) -> Part:
        if node.id in self._slots:
            return Part(itemgetter(self._slots[node.id]), makes_nothing=True)
        if node.id in self._tables:
            return Part(closures.constant(self._tables[node.id]), makes_nothing=True)
        raise self._text.error(node, corrections.for_name(node.id, [*self._slots, *self._tables]))

    def _applied(
        self,
        node: ast.expr,
        function: Function,
        parts: Sequence[Part],
        named: dict[str, Part] | None = None,
    ) -> Part:
        arguments = [self._paid(part, is_peeked=function.peeks and at == 0) for at, part in enumerate(parts)]
        keywords = {name: self._paid(part) for name, part in (named or {}).items()}
        return Part(
            self._called(node, function.call, parts, arguments, keywords), is_costly=function.is_costly
        )

    def _called(
        self,
        node: ast.expr,
        call: Callable[..., Any],
        parts: Sequence[Part],
        arguments: Sequence[Evaluate],
        keywords: dict[str, Evaluate],
    ) -> Evaluate:
        excerpt = self._text.excerpt(node)
        if len(parts) == 2 and not keywords and parts[1].is_literal and parts[1].is_paid:
            return closures.call_with_literal(call, arguments[0], parts[1].value, excerpt)
        return closures.call(call, arguments, keywords, excerpt)

    def _arithmetic(self, node: ast.expr, sign: ast.operator, operands: Sequence[Part]) -> Part:
        """All but `+` take only numbers, which need not be weighed."""
        if not isinstance(sign, ast.Add) and any(type(part.value) in (str, list) for part in operands):
            raise self._text.error(node, corrections.FOR_TEXT_IN_ARITHMETIC)
        arguments = [self._paid(part, is_peeked=not isinstance(sign, ast.Add)) for part in operands]
        evaluate = self._called(node, ARITHMETIC[type(sign)], operands, arguments, {})
        return Part(evaluate, is_costly=isinstance(sign, ast.Pow), is_paid=True)

    def _gathered(self, node: ast.expr, gather: Callable[..., Any], nodes: Sequence[ast.expr]) -> Part:
        """Of literals, it is a literal: -1, a list or a table."""
        parts = [self._part(inner) for inner in nodes]
        if all(part.is_literal for part in parts):
            return literal(self._tried(node, gather, [part.value for part in parts], {}))
        return self._applied(node, Function(gather), parts)._replace(is_paid=True)

    def _tried(
        self, node: ast.expr, call: Callable[..., Any], values: list[Any], named: dict[str, Any]
    ) -> Any:
        try:
            return call(*values, **named)
        except Rejection as rejection:
            raise self._text.error(node, rejection.reason) from None

    def _object(self, node: ast.Dict) -> Part:
        members: list[ast.expr] = []
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                raise self._text.error(value, "there is no **; write {k: v for k, v in items(a) + items(b)}")
            members += [key, value]
        return self._gathered(node, tables.object_of_members, members)

    def _comparison(self, node: ast.Compare) -> Part:
        start, links = self._closure(node.left), []
        for sign, other in zip(node.ops, node.comparators, strict=True):
            is_membership = isinstance(sign, ast.In | ast.NotIn)
            if is_membership and isinstance(other, ast.Set):
                other = ast.copy_location(ast.List(other.elts), other)
            part = self._part(other)
            is_singleton = part.is_literal and type(part.value) in (bool, type(None))
            if isinstance(sign, ast.Is | ast.IsNot) and not is_singleton:
                raise self._text.error(node, "`is` is for None, True and False; write ==")
            is_table = isinstance(other, ast.Dict) or (
                isinstance(other, ast.Name) and other.id not in self._slots
            )
            is_peeked = is_membership and is_table and len(node.ops) == 1
            links.append((COMPARISONS[type(sign)], self._paid(part, is_peeked=is_peeked)))
        excerpt = self._text.excerpt(node)
        if len(links) > 1:
            return Part(closures.chain(start, links, excerpt), is_paid=True)
        compare, end = links[0]
        return Part(closures.call(compare, [start, end], {}, excerpt), is_paid=True)

    def _subscript(self, node: ast.Subscript) -> Part:
        container = self._part(node.value)
        if isinstance(node.slice, ast.Slice):
            bounds = node.slice.lower, node.slice.upper, node.slice.step
            parts = [literal(None) if bound is None else self._part(bound) for bound in bounds]
            return self._applied(node, Function(tables.sliced, peeks=True), [container, *parts])
        key = self._part(node.slice)
        read = tables.member if key.is_literal and type(key.value) is str else tables.item
        return self._applied(node, Function(read, peeks=True), [container, key])._replace(makes_nothing=True)

    def _template(self, node: ast.JoinedStr) -> Part:
        parts = [self._part(piece) for piece in node.values]
        if len(parts) == 1 and isinstance(node.values[0], ast.Constant):
            return parts[0]
        texts, placeholders = [""], []
        for part in parts:
            if type(part.value) is str:
                texts[-1] += part.value
            else:
                placeholders.append(self._paid(part))
                texts.append("")
        followed = list(zip(placeholders, texts[1:], strict=True))
        return Part(closures.template(texts[0], followed, self._text.excerpt(node)))

    def _placeholder(self, node: ast.FormattedValue) -> Part:
        if node.conversion not in (-1, ord("s")):
            raise self._text.error(node.value, "a template has no !r or =; write {to_json(x)}")
        value = self._part(node.value)
        if node.format_spec is None:
            return value
        spec = self._part(node.format_spec)
        if spec.is_literal:
            self._tried(node.value, formatted, [None, spec.value], {})
        return self._applied(node.value, FUNCTIONS["format"], [value, spec])

    def _comprehension(self, node: ast.expr, element: ast.expr, clauses: list[ast.comprehension]) -> Part:
        if len(clauses) > _MOST_LOOPS or any(clause.is_async for clause in clauses):
            raise self._text.error(node, f"a comprehension has at most {_MOST_LOOPS} plain `for`s")
        outer_slots, steps_before, loops = self._slots, self.steps, []
        self._slots = dict(outer_slots)
        for clause in clauses:
            self._note_as_list(clause.iter)
            items, target = self._paid(self._part(clause.iter), is_peeked=True), clause.target
            slots: int | tuple[int, ...]
            if isinstance(target, ast.Tuple | ast.List) and target.elts:
                slots = tuple(map(self._variable, target.elts))
            else:
                slots = self._variable(target)
            conditions = list(map(self._closure, clause.ifs))
            loops.append(
                Loop(slots, items, closures.first_that_is(False, conditions) if conditions else None)
            )
        made = self._closure(element)
        self._slots = outer_slots
        steps_each = self.steps - steps_before
        return Part(closures.comprehension(made, loops, steps_each, self._text.excerpt(node)), is_paid=True)

    def _note_as_list(self, node: ast.expr) -> None:
        # Only inputs have slots from 0 up.
        if isinstance(node, ast.Name) and self._slots.get(node.id, METER) >= 0:
            self.listed.add(node.id)

    def _variable(self, node: ast.expr) -> int:
        if not isinstance(node, ast.Name):
            raise self._text.error(node, "only a name can stand here, as in `for key, value in items(x)`")
        self.variable_count += 1
        self.steps += 1
        self._slots[node.id] = METER - self.variable_count
        return self._slots[node.id]

    def _call(self, node: ast.Call, name: str) -> Part:
        if name == "position":
            if node.args or node.keywords:
                raise self._text.error(node, "position() takes nothing; to count from 1, add 1")
            self.uses_position = True
            return Part(itemgetter(self._position_slot))
        if name not in FUNCTIONS:
            raise self._text.error(node, corrections.for_function(name))
        function = FUNCTIONS[name]
        parts = [self._part(argument) for argument in node.args]
        named = {keyword.arg or "**": self._part(keyword.value) for keyword in node.keywords}
        try:
            given = signature_of(name).bind(*parts, **named).arguments
        except TypeError as error:
            raise self._text.error(node, f"{error}; write {corrections.usage(name)}") from None
        for argument in function.lists_among(node.args):
            self._note_as_list(argument)
        for parameter in function.literals:
            if parameter in given and not given[parameter].is_literal:
                raise self._text.error(node, f"the {parameter} must be written out, in quotes")
        # Functions look at their settings first, so a call with no value finds what is wrong with those.
        has_settings = len(given) > 1  # the values of `min(a, b)` are all one parameter
        if parts and has_settings and all(part.is_literal for part in [*parts[1:], *named.values()]):
            settings = {parameter: part.value for parameter, part in named.items()}
            self._tried(node, function.call, [None, *(part.value for part in parts[1:])], settings)
        return self._applied(node, function, parts, named)
