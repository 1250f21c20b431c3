"""Paper, phones, zoom, assistive technology and size."""

import base64
import io

import pytest
from pypdf import PdfReader
from selenium.webdriver import Keys

from ari_cli.artifacts.mapping import mapping_of
from ari_cli.review.page import render_report
from ari_cli.schema.tree import FieldTree
from tests.support import ROOT, rows_of

AXE = ROOT / "build/node_modules/axe-core/axe.min.js"


def reversing_page(folder, size, name="field"):
    """Every fifth source is dropped, and the others go to the targets in reverse order."""
    sources, targets = ([f"$.{name}_{side}{number}" for number in range(size)] for side in "st")
    rows = [
        {"source": source, "target": target if number % 5 else None, "status": "needs-review"}
        for number, (source, target) in enumerate(zip(sources, reversed(targets), strict=True))
    ]
    text = render_report(mapping_of(rows), FieldTree.of_paths(sources), FieldTree.of_paths(targets))
    (folder / "page.html").write_text(text, "utf-8")
    return folder / "page.html"


def test_print_is_a_table_of_all_filtered_rows(page, tmp_path):
    page.open(reversing_page(tmp_path, 300)).click("[data-group=review]")
    page.press("c", "ask payroll", Keys.ESCAPE, "a")
    page.click("[data-layout=trees]")
    sheets = [
        sheet.extract_text()
        for sheet in PdfReader(io.BytesIO(base64.b64decode(page.browser.print_page()))).pages
    ]
    assert len(sheets) > 2 and all("Source Target" in sheet for sheet in sheets)
    lines = [
        line.split()[2:4] for sheet in sheets for line in sheet.splitlines() if line.startswith("To review")
    ]
    assert lines == [[f"field_s{number}", f"field_t{299 - number}"] for number in range(300) if number % 5]
    assert "240 of 360 rows: matches to review" in sheets[0] and "ask payroll" in sheets[0]


@pytest.mark.parametrize(("width", "height"), [(390, 800), (640, 400)], ids=["phone", "zoomed to 200%"])
def test_a_small_screen_cuts_no_name_and_gives_the_details_all_of_it(page, tmp_path, width, height):
    name = "ram_ApplicableHeaderTradeSettlementMonetarySummation"
    page.resize(width, height)
    page.open(reversing_page(tmp_path, 40, name))
    spills = """return [...document.querySelectorAll('html, .end, #details')]
        .filter((node) => node.scrollWidth > node.clientWidth).length"""
    assert page.run(spills) == 0
    page.select(f"{name}_s31 ")
    assert page.rows == [] and page.find("#details").rect["width"] > width - 20 and page.run(spills) == 0
    page.click("#accept")
    page.click("#close-details")
    assert page.selected.startswith(f"{name}_s32 ")
    box = page.run("return document.querySelector('.item[aria-selected=true]').getBoundingClientRect()")
    assert 0 <= box["top"] < box["bottom"] <= height


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_any_state(staff, scheme):
    if not AXE.exists():
        pytest.skip("needs axe-core: npm install --prefix build --no-save axe-core")
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    staff.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    staff.run(AXE.read_text("utf-8"))

    def violations():
        found = staff.browser.execute_async_script(
            "axe.run({resultTypes: ['violations']}).then(arguments[0])"
        )
        return [(each["id"], [node["html"] for node in each["nodes"]]) for each in found["violations"]]

    staff.press("a")
    staff.click("summary")
    assert violations() == []
    staff.click("[data-layout=trees]")
    assert violations() == []
    staff.press("t")
    assert violations() == []
    staff.press(Keys.ESCAPE, "?")
    assert violations() == []
    staff.press(Keys.ESCAPE)
    staff.resize(390, 800)
    staff.browser.refresh()
    staff.run(AXE.read_text("utf-8"))
    staff.select("Gender")
    assert violations() == []


def test_five_thousand_fields_keep_the_document_small(page, tmp_path):
    page.open(reversing_page(tmp_path, 5000))
    assert page.text("#page") == "1 to 200 of 6,000"
    page.click("#next-page")
    assert page.selected == "field_s251 field_t4748"
    page.click("[data-layout=trees]")
    assert page.texts(".row[aria-selected=true] .name") == ["field_s251", "field_t4748"]
    assert page.run("return document.querySelectorAll('*').length") < 4000
    page.click("[data-layout=list]")
    page.search("s4999")
    assert page.rows == ["To review field_s4999 → field_t0"]
    page.search("")
    page.click("#accept-shown")
    page.browser.refresh()
    assert len(rows_of(page.download().read_text("utf-8"))) == 1 + 5000
