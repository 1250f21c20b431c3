"""Whether a field that names a kind is about a list: `work_email` is no work phone."""

from collections import defaultdict

from ari_cli.features.kind_words import KindWords, Naming
from ari_cli.meaning.kinds import ends_in
from ari_cli.meaning.vocabulary import context_words
from ari_cli.schema.fields import Field, is_list, own_types

_LEAST_SHARE = 0.3


class ListFit:
    def __init__(self, list_name: str, members: list[Field], words: KindWords) -> None:
        self._words = words
        self._subject = words.terms(list_name) - context_words("fillers")
        self._holds_values = any(ends_in(member, "values") for member in members)
        # `telecom` may hold `home_phone` and `work_phone`, but `emails` may not.
        self._holds_anything = self._holds_values and not words.concepts(self._subject)

    def main_value(self, members: list[Field]) -> Field | None:
        """The member that an element is all about: the `number` of a phone."""
        plain = [member for member in members if "object" not in (*member.types, *member.item_types)]
        choices = (
            [member for member in plain if ends_in(member, "values")],
            [member for member in plain if self._words.terms(member.name) == self._subject],
            [member for member in plain if ends_in(member, "contents")],
            [member for member in members if not (_is_flag(member) or member.enum)],
        )
        return next((found[0] for found in choices if len(found) == 1 and found[0] in plain), None)

    def may_mean_an_element(self, naming: Naming) -> bool:
        """`billing_address` may hold one of the `addresses`. `billing_plan` and `billing_lines[*]` do not."""
        if all(self._words.terms(kind.wording) <= context_words("common") for kind in naming.kinds):
            is_a_key = not naming.bearers_rest and self._holds_values
            if self._subject.isdisjoint(naming.bearers_rest) and not is_a_key:
                return False
        if naming.bearer is naming.field and not naming.is_container:
            return True
        is_about_it = naming.bearers_rest <= self._subject | context_words("fillers")
        return is_about_it and not is_list(naming.bearer)

    def fitting(self, namings: list[Naming], inside: list[Field]) -> list[Naming]:
        """Those that are about these fields of an element."""
        of_members = [naming for naming in namings if naming.rest and self._names_one(naming, inside)]
        found = [naming for naming in namings if self._is_about(naming, inside)]
        # One `delivery_city` may be anything. Beside `delivery_street`, it is a shipping address.
        return found or (of_members if len(of_members) > 1 else [])

    def borne_out(self, namings: list[Naming], inside: list[Field]) -> list[Naming]:
        """Without the fields that have the kind's word by chance, as `payment_intent` has "payment".

        Where enough of the fields with that word are the element's members, the others may be too.
        """
        by_container = defaultdict(list)
        for naming in namings:
            by_container[None if naming.bearer is naming.field else naming.bearer.path].append(naming)
        kept = []
        for container, group in by_container.items():
            fitting = self.fitting(group, inside)
            has_the_subject = container and not self._subject.isdisjoint(group[0].bearers_rest)
            if has_the_subject or (len(fitting) > 1 and len(fitting) >= _LEAST_SHARE * len(group)):
                kept += group
            elif container is None or len(fitting) >= _LEAST_SHARE * len(group):
                kept += fitting
        return kept

    def plainly_names(self, naming: Naming, field: Field, *, is_main: bool) -> bool:
        own, holds_any_value = self._words.terms(field.name), ends_in(field, "values")
        if _is_flag(naming.field) != _is_flag(field) and not holds_any_value:
            return False
        if not is_main:
            return naming.rest - self._subject == own - self._subject != frozenset()
        if naming.rest:
            return naming.rest <= self._subject | own or (naming.has_peers and self._holds_anything)
        return holds_any_value or self._has_the_subject_nearby(naming)

    def _is_about(self, naming: Naming, inside: list[Field]) -> bool:
        if not self._subject.isdisjoint(naming.rest):
            return True
        if naming.has_peers and self._holds_anything:
            return True
        return self._names_one(naming, inside) and (naming.is_literal or self._has_the_subject_nearby(naming))

    def _names_one(self, naming: Naming, inside: list[Field]) -> bool:
        """Also if its name is just the kind."""
        return any(naming.rest <= self._words.terms(field.name) for field in inside)

    def _has_the_subject_nearby(self, naming: Naming) -> bool:
        """In its container's name, as `phone.home` has; or by its kind, as a fax is like a phone."""
        kinds = self._words.terms(naming.bearer.name) - naming.bearers_rest
        is_alike = not self._words.concepts(kinds).isdisjoint(self._words.concepts(self._subject))
        return is_alike or not self._subject.isdisjoint(naming.context)


def _is_flag(field: Field) -> bool:
    return own_types(field) == {"boolean"}
