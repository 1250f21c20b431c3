import json
import re

import pytest
from selenium.webdriver import Keys

import ari_cli
from tests.review.browser import chromium
from tests.review.customers import edit_row, mapped
from tests.support import object_schema, write_json, write_jsonl

HOSTILE = [
    "</script><script>window.owned=1</script>",
    '<img src=x onerror="window.owned=1">',
    "<!--<script>",
    "\"'`${window.owned=1}$style \\ &lt;",
    "__proto__",
    "名前\u2028😀",
    "x" * 500,
]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def find(browser, selector):
    return browser.find_elements("css selector", selector)


def names(browser, side=0):
    script = "return [...arguments[0].querySelectorAll('.name')].map((name) => name.textContent)"
    return browser.execute_script(script, find(browser, ".tree")[side])


def details(browser):
    return find(browser, "#details")[0].get_property("textContent")


def test_the_page_searches_filters_folds_and_gives_reasons(ari, tmp_path, browser):
    file = mapped(tmp_path, "$.email")
    edit_row(file, "$.email", status="needs-review")
    ari("export", file, "--to", "html", "-o", "page.html")
    browser.get((tmp_path / "page.html").as_uri())
    assert (len(names(browser)), len(find(browser, "path.accepted"))) == (12, 10)
    (line,) = find(browser, "path.needs-review")
    assert line.value_of_css_property("stroke") != find(browser, "path.accepted")[0].value_of_css_property(
        "stroke"
    )

    find(browser, ".row[title='$.email']")[0].click()
    assert (
        "$.emailAddress" in details(browser) and "Ruled out" in details(browser) and find(browser, ".reason")
    )
    find(browser, ".tree")[0].send_keys(Keys.DOWN)
    assert "$.telephone" in find(browser, "#details .path")[1].text

    find(browser, ".row[title='$.address'] .fold")[0].click()
    assert "zip" not in names(browser) and "postalCode" in names(browser, 1)
    find(browser, "#collapse")[0].click()
    assert len(find(browser, "path")) == 8

    find(browser, "#search")[0].send_keys("ZIP")
    assert (names(browser), names(browser, 1)) == (["address", "zip"], ["postalAddress", "postalCode"])
    find(browser, "#search")[0].send_keys(Keys.BACKSPACE * 3)
    find(browser, "#kind")[0].send_keys("Unmatched")
    assert (names(browser), names(browser, 1)) == (["password_hash"], [])
    find(browser, "#kind")[0].send_keys(Keys.HOME)
    find(browser, "label.accepted input")[0].click()
    assert (names(browser), len(find(browser, "path"))) == (["email"], 1)
    assert browser.get_log("browser") == []


def test_hostile_names_stay_text(ari, tmp_path, browser):
    schema = object_schema(**{name: {"description": name, "enum": [name]} for name in [*HOSTILE, "a\u202eb"]})
    files = write_json(tmp_path / "<b>.json", schema), write_json(tmp_path / "t.json", schema)
    ari_cli.map_schemas(*files, tmp_path / "m.jsonl")
    ari("export", "m.jsonl", "--to", "html", "-o", "page.html")
    browser.get((tmp_path / "page.html").as_uri())
    assert names(browser) == names(browser, 1) == [*HOSTILE, "a\\u202eb"]
    for number, name in enumerate(HOSTILE):
        find(browser, ".row")[number].click()
        assert name in details(browser)
    assert browser.execute_script("return window.owned") is None
    assert (len(find(browser, "script")), find(browser, "img, b")) == (2, [])
    assert browser.execute_script("return document.body.scrollWidth <= innerWidth")
    assert browser.get_log("browser") == []


def test_a_large_page_holds_only_what_is_in_view(tmp_path, browser):
    schema = write_json(tmp_path / "s.json", object_schema(**{f"f{n}": "string" for n in range(2000)}))
    rows = [{"source": f"$.f{n}", "target": f"$.f{1999 - n}"} for n in range(2000)]
    file, page = write_jsonl(tmp_path / "m.jsonl", rows), tmp_path / "page.html"
    ari_cli.export_mapping(file, "html", page, options=ari_cli.PlanOptions(schema, schema))
    browser.get(page.as_uri())
    assert len(find(browser, ".row, path")) < 300
    find(browser, ".row")[0].click()
    assert "f1999" in names(browser, 1) and len(find(browser, "path.chosen")) == 1


def test_a_mapping_that_cannot_be_scored_again_still_gets_a_page(ari, tmp_path):
    samples = write_jsonl(tmp_path / "samples.jsonl", [{"email": "secret@example.com"}])
    file = mapped(tmp_path, "$.email", source_samples=samples)
    page = ari("export", file, "--to", "html").stdout
    assert '"why"' in page and "secret" not in page and str(tmp_path) not in page

    edit_row(file, "$.phone", source="$.gone")
    done = ari("export", file, "--to", "html")
    data = json.loads(re.search(r'id="data">(.*?)</script>', done.stdout)[1])
    assert "gives no reasons" in done.stderr and '"why"' not in done.stdout
    assert (len(data["links"]), data["stray"]) == (10, ["$.gone -> $.telephone"])
