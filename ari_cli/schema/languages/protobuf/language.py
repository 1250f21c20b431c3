"""From a .proto file to the schema of one of its messages."""

from ari_cli.schema.languages.json_schema.documents import Place
from ari_cli.schema.languages.json_schema.roots import advice_to_choose
from ari_cli.schema.languages.protobuf.compiler import compiled
from ari_cli.schema.languages.protobuf.declarations import Declaration, declarations
from ari_cli.schema.languages.protobuf.translation import Translator
from ari_cli.schema.languages.protocol import SchemaFile, Translation
from ari_cli.schema.languages.translating import names_ending_in
from ari_cli.support.errors import AriError


def read(file: SchemaFile, fragment: str) -> Place:
    descriptors, imports = compiled(file)
    by_file = [declarations(descriptor) for descriptor in descriptors]
    own, declared = by_file[-1], {name: each for found in by_file for name, each in found.items()}
    translator = Translator(declared)
    roots = (_named(own, fragment) or _named(declared, fragment)) if fragment else _roots(own)
    if fragment and len(roots) > 1:
        names = " or ".join(f"#{name[1:]}" for name in roots)
        raise AriError(f"{file.name}: several messages are named {fragment}; choose {names}")
    if not _messages(own) and not roots:
        raise AriError(f"{file.name}: declares no message; name the file that does")
    if not roots:
        advice = advice_to_choose(
            file.name, "a message", list(map(translator.short_name, _messages(own))), fragment
        )
        raise AriError(f"{file.name}: has no message {fragment}; {advice}")
    root = Translation(translator.document(roots), file, imports=imports).root
    return root.below("$defs").below(translator.short_name(roots[0])) if len(roots) == 1 else root


def _messages(declared: dict[str, Declaration]) -> list[str]:
    return [name for name, each in declared.items() if each.is_message and not each.is_map_entry]


def _named(declared: dict[str, Declaration], fragment: str) -> list[str]:
    """With or without its package. Of several, one in the same letter case wins, and then the outermost."""
    found = names_ending_in(_messages(declared), fragment.removeprefix("/$defs/").removeprefix("."))
    return [name for name in found if name.rpartition(".")[0] not in declared] or found


def _roots(own: dict[str, Declaration]) -> list[str]:
    """The one message that no other uses or, failing that, all of them."""
    used = {
        field.type_name
        for name, each in own.items()
        if each.is_message
        for field in each.descriptor.field
        if field.type_name != name
    }
    unused = [name for name in _messages(own) if name not in used]
    return unused if len(unused) == 1 else _messages(own)
