"""Each recipe of the cookbook runs through the real command, and must print what the page shows."""

import re

import pytest

from tests.support import FIXTURES, ROOT

PAGE = (ROOT / "docs" / "cookbook.md").read_text("utf-8")
SCHEMAS = FIXTURES / "cookbook" / "schemas.yaml"
RECIPES = {
    heading.lower().replace(" ", "-"): body
    for heading, body in re.findall(r"(?ms)^### (.*?)$(.*?)(?=^#|\Z)", PAGE)
}


@pytest.mark.parametrize("anchor", RECIPES)
def test_a_recipe_gives_the_records_that_it_shows(anchor, ari, tmp_path):
    [block] = re.findall(r"(?ms)^```text\n(.*?)^```$", RECIPES[anchor])
    rows, before, after = block.split("\n\n")
    (tmp_path / "mapping.jsonl").write_text(rows, "utf-8")
    source, target = f"{SCHEMAS}#/{anchor}/source", f"{SCHEMAS}#/{anchor}/target"

    done = ari("apply", "mapping.jsonl", "--source", source, "--target", target, stdin=before)

    assert done.stdout == after.replace("→ ", "")
    assert "warning" not in done.stderr


def test_the_contents_list_every_recipe():
    assert re.findall(r"\]\(#([\w-]+)\)", PAGE) == list(RECIPES)
