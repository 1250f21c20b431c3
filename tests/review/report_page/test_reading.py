"""What the page says of a mapping, and how a reviewer finds their way in it."""

import re

from selenium.webdriver import ActionChains, Keys

from tests.mapping.project import pair
from tests.review.report_page.staff import RECORDS, page_of, staff_page
from tests.support import object_schema, write_jsonl


def test_it_opens_with_counts_that_filter(staff):
    assert staff.texts("#groups button")[:4] == [
        "3 sure matches 3 open",
        "3 matches to review 3 open",
        "5 sources dropped 5 open",
        "4 targets unfilled 1 required, 1 open",
    ]
    staff.click("[data-group=unfilled]")
    assert staff.texts(".item .target") == ["employer", "nickname", "bank", "bank.iban"]
    assert staff.texts(".item .tag") == ["Required", "Unfilled", "Unfilled", "Unfilled"]
    staff.select("bank.iban")
    assert "required if bank is filled" in staff.text("#about")


def test_a_container_says_what_lies_below_it(staff):
    assert "Container Home → Below it: 1 carried over, 1 dropped; 2 open" in staff.rows
    assert "Dropped Leave → Below it: 2 dropped; 2 open" in staff.rows


def test_computed_rows_filters_constants_and_conversions_are_in_words(staff):
    assert {
        "To review Computed from Hours, Rate → pay",
        "Sure Mobile → phones[where type is 'mobile'].number",
        'Accepted Always "NZ" → country',
        "See others another row deals with it → phones[*].type",
    } <= set(staff.rows)
    for row, words in {
        "pay": "hours * rate hours is Hours rate is Rate",
        "born": "Reads DD/MM/YYYY, and writes a date",
        "gender": """No target value for 'F'. THE VALUE Replaces "M" by "male". Any other value rejects""",
    }.items():
        staff.select(row)
        assert words in staff.text("#about")
    assert not re.search(r"--|`|\{", staff.text("#details"))
    staff.click("summary")
    assert "`ari review --convert`" in staff.text("#details")


def test_reasons_are_words_and_their_figures_add_up_behind_a_fold(staff):
    staff.select("FirstName")
    assert "Strongly: the names, 'FirstName' and 'firstName'" in staff.texts("#reasons li")
    assert not re.search(r"[+-]\d\.\d|log-odds", staff.text("#details"))
    staff.click("summary")
    *weights, total = map(float, staff.texts(".figures td:first-child"))
    assert len(weights) > 2 and round(sum(weights), 1) == total > 0


def test_the_same_row_leads_and_its_copies_are_listed(page, tmp_path):
    source = object_schema(id="string", old="string", extra="string")
    target = object_schema(id="string", new="string", added="string")
    page.open(
        page_of(tmp_path, source, target, [{"kind": "same", "status": "needs-review"}, pair("old", "new")])
    )
    assert page.rows == [
        "To review All fields that no other row names → The same place",
        "Unfilled nothing fills it → added",
        "Accepted old → new",
        "Copied id → id",
        "See others extra → another row deals with it",
    ]
    page.select("extra")
    assert "keeps it under its name" in page.text("#about")


def test_a_dropped_source_names_a_field_that_came_close(page, tmp_path):
    close = [{"path": "$.suburb", "confidence": 0.3}]
    rows = [pair("region", None, status="needs-review", alternatives=close), pair("gone", "suburb")]
    page.open(page_of(tmp_path, object_schema(region="string"), object_schema(suburb="string"), rows))
    assert page.selected == "region goes nowhere (closest: suburb, 30%)"
    assert "the schemas lack their fields: $.gone -> $.suburb" in page.text("#notices")


def test_search_finds_any_spelling_and_says_when_it_finds_nothing(staff):
    for query in "date_of_birth", "birth date", "dateofbirth", "passport":
        staff.search(query)
        assert staff.texts(".item .source") == ["DateOfBirth"]
    staff.click("[data-group=dropped]")
    assert "The filters hide all rows that mention “passport”" in staff.text("#nothing")
    staff.click("#nothing button")
    assert len(staff.rows) == 1
    staff.search("shoe size")
    assert "No row mentions “shoe size”" in staff.text("#nothing")


def test_the_reviewer_keeps_their_place(staff):
    staff.select("Secret")
    staff.click("[data-group=sure]")
    assert staff.selected == "FirstName firstName"
    staff.click("[data-group=sure]")
    assert staff.selected.startswith("Secret ")
    staff.select("Home.Region")
    staff.browser.refresh()
    assert staff.selected.startswith("Home.Region ")
    staff.press(Keys.DOWN)
    assert staff.selected.startswith("Leave ")
    assert staff.find(".item[aria-selected=true]").value_of_css_property("outline-style") == "solid"


def test_after_back_the_controls_show_the_filter_that_is_applied(staff):
    staff.click("[data-group=dropped]")
    staff.search("leave")
    staff.find("#standing").send_keys("Only open")
    staff.browser.get("about:blank")
    staff.browser.back()
    assert staff.texts(".item .source") == ["Leave", "Leave.Days", "Leave.Kind"]
    assert [staff.find(box).get_property("value") for box in ("#search", "#standing")] == ["leave", "open"]
    assert staff.text("#groups [aria-pressed=true]").startswith("5 sources dropped")


def test_side_by_side_a_line_is_easy_to_hit_and_containers_fold(staff):
    staff.click("[data-layout=trees]")
    assert {"FirstName → firstName", "▾ Leave 2 below, 2 open"} <= set(staff.texts(".row"))
    # Five pixels below the start of the line from FirstName.
    start = staff.find("#lines").rect
    row = staff.find(".row[title='$.FirstName']").rect
    pointer = ActionChains(staff.browser)
    pointer.w3c_actions.pointer_action.move_to_location(
        start["x"] + 2, row["y"] + row["height"] / 2 + 5
    ).click()
    staff.click(".row[title='$.Secret']")
    pointer.perform()
    assert staff.texts(".row[aria-selected=true] .name") == ["FirstName", "firstName"]
    staff.click(".row[title='$.Home'] .name")
    staff.press(Keys.LEFT, Keys.DOWN)
    assert "Region" not in staff.texts(".name") and staff.text(".row[aria-selected=true] .name") == "Leave"


def test_values_are_shown_before_and_after_when_asked_for(page, tmp_path):
    page.open(staff_page(tmp_path, show_values=write_jsonl(tmp_path / "records.jsonl", RECORDS)))
    assert "holds values of real records" in page.text("#notices")
    for row, values in {
        "born": ['"02/03/1990"', '"1990-03-02"'],
        "pay": ["hours = 8, rate = 2.5", "20.0"],
        "Mobile": ['"021 555"', '"021 555"'],
    }.items():
        page.select(row)
        assert page.texts(".values td")[:2] == values
    page.select("gender")
    assert '1 of 2 samples would be rejected, as "F"' in page.text("#about")
    page.select("Secret")
    assert '"hunter2"' in page.text("#about")


def test_hostile_text_stays_text(page, tmp_path):
    texts = [
        "</script><script>window.owned=1</script>",
        '<img src=x onerror="window.owned=1">',
        "<!--<script>",
        "\"'`${window.owned=1}$style \\ &lt;",
        "__proto__",
        "名前😀",
        "x" * 500,
    ]
    schema = object_schema(**{text: {"description": text, "enum": [text]} for text in [*texts, "a\u202eb"]})
    rows = [pair("__proto__", "__proto__", note=texts[1], convert={"lookup": {texts[0]: texts[1]}})]
    records = write_jsonl(tmp_path / "records.jsonl", [{text: text for text in texts}])
    page.open(page_of(tmp_path, schema, schema, rows, show_values=records))
    page.click("[data-layout=trees]")
    assert page.texts(".name") == [*texts, "a\\u202eb"] * 2
    for number, text in enumerate(texts, 1):
        page.click(f".row:nth-child({number})")
        assert text in page.text("#about")
    page.press("c", texts[1], Keys.ESCAPE, "t")
    page.run("dispatchEvent(new Event('beforeprint'))")
    assert page.run("return [window.owned, document.scripts.length, document.images.length]") == [None, 2, 0]
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")
    assert page.run("return performance.getEntriesByType('resource').length") == 0
