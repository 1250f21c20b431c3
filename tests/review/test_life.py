"""The whole life of a mapping: docs/tutorial.md, with its reviews given by keys."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.review.customers import RIGHT, accepted_in, row_of
from tests.review.terminal import DOWN, ENTER, UP, Terminal
from tests.support import FIXTURES, ROOT, rows_of

TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
MAPPING = "out/tutorial/mapping.jsonl"


def commands():
    blocks = re.findall(r"```sh\n(.*?)```", TUTORIAL, re.DOTALL)
    return "".join(blocks).replace("\\\n", "").splitlines()


def answer_by_keys(folder, right):
    """Read each question off the screen, and answer it. The number of answers."""
    sources = {target: source for source, target in right.items()}
    with Terminal(folder, "review", MAPPING) as terminal:
        for count in range(2 * len(right)):
            if "Every row is decided" in (screen := terminal.see(f" {count} answered", "q quit")):
                assert terminal.finish() == 0
                return count
            if listed := re.findall(r"^[ *]+(\$\S+?)(?: (->|<-) (\S+)|: )", screen, re.MULTILINE):
                pairs = [
                    (other, own) if arrow == "<-" else (own, other or None) for own, arrow, other in listed
                ]
                if not (wrong := [pair for pair in pairs if pair not in right.items()]):
                    terminal.process.send(ENTER)
                    continue
                keys = UP * len(pairs) + DOWN * pairs.index(wrong[0]) + "\t"
                screen = terminal.press(keys, "/ search", "q quit")
            side, path = re.search(r"^(Source|Target)  (\S+)", screen, re.MULTILINE).groups()
            wanted = (right if side == "Source" else sources).get(path)
            is_proposed = f"> 1  {wanted} " in screen
            terminal.process.send("n" if wanted is None else ENTER if is_proposed else f"/{wanted}{ENTER}")
    raise AssertionError("the questions never end")


def test_the_tutorial_walks_the_life_of_a_mapping(tmp_path):
    (tmp_path / "fixtures").symlink_to(FIXTURES)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    mapping, printed, reviewed, answers = tmp_path / MAPPING, [], [], []
    renamed = {source.replace("phone", "phone_number"): target for source, target in RIGHT.items()}
    for command in commands():
        if command.startswith("ari review") and "--list" not in command:
            right = renamed if reviewed else RIGHT
            answers.append(answer_by_keys(tmp_path, right))
            assert accepted_in(mapping) >= set(right.items())
            reviewed.append(set(mapping.read_text("utf-8").splitlines()[1:]))
        else:
            done = subprocess.run(
                command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, (command, done.stderr)
            printed.append((command, done.stdout))

    contacts = (tmp_path / "out/tutorial/contacts.jsonl").read_text("utf-8")
    assert contacts.splitlines()[1] in TUTORIAL
    assert rows_of(contacts)[0] == {
        "contactId": "5521",
        "givenName": "Maya",
        "familyName": "Okafor",
        "emailAddress": "maya@example.com",
        "telephone": "+1 413 555 0142",
        "loyaltyTier": "GOLD",
        "accountOwner": "Dana",
        "postalAddress": {"streetAddress": "12 Alder Lane", "cityName": "Millbrook", "postalCode": "01234"},
    }
    before, failing, after = (output for command, output in printed if command.startswith("ari check"))
    assert before == after == ""
    assert "field-gone" in failing and "source-undecided" in failing and failing.endswith("exit 1\n")
    (listed,) = (rows_of(output) for command, output in printed if "--list" in command)
    assert [(row["source"], row["target"]) for row in listed] == [("$.phone_number", "$.telephone")]
    assert answers[1:] == [1]
    assert "note" not in row_of(mapping, "$.phone_number")
    changed = {rows_of(line)[0]["target"] for line in reviewed[0] ^ reviewed[1]}
    assert changed == {"$.telephone", "$.loyaltyTier", "$.isArchived"}
