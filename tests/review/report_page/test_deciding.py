"""Answers, from the keys and the mouse to the mapping."""

from selenium.webdriver import Keys

import ari_cli
from tests.review.customers import accepted_in, mapped, rejected_in, row_of
from tests.review.report_page.staff import staff_page
from tests.support import rows_of


def decisions_in(file):
    return [
        (row["source"], row["target"], row.get("decision"), *row.get("pair", ()))
        for row in rows_of(file.read_text("utf-8"))[1:]
    ]


def test_answers_outlast_a_reload_and_go_into_the_mapping(page, ari, tmp_path):
    file = mapped(tmp_path, "$.email", "$.phone", "$.rep", "$.tier")
    ari("export", file, "--to", "html", "-o", "page.html")
    page.open(tmp_path / "page.html")
    page.press("/", "email", Keys.ENTER, "c", "checked with sales", Keys.ESCAPE, "a")
    page.search("")
    page.select("tier →")
    page.click("#no-counterpart")
    page.select("rep →")
    page.press("t", "telephone", Keys.ENTER)
    assert any(row.endswith("telephone Replaced by your choice of rep → telephone") for row in page.rows)
    page.browser.refresh()
    assert page.text("#progress") == "3 answers, 1 row open"

    ari("review", file, "--answers", page.download())
    wanted = {("$.email", "$.emailAddress"), ("$.tier", None), ("$.rep", "$.telephone")}
    assert wanted <= accepted_in(file)
    assert {("$.tier", "$.loyaltyTier"), ("$.phone", "$.telephone")} <= rejected_in(file)
    assert row_of(file, "$.email")["note"] == "comment: checked with sales"


def test_with_nothing_open_in_the_page_the_review_is_over(page, ari, tmp_path):
    page.open(staff_page(tmp_path))
    page.click("#accept-shown")
    assert page.text("#progress").endswith("nothing open")
    ari("review", "m.jsonl", "--answers", page.download())
    assert "unreviewed" not in {finding.id for finding in ari_cli.check(tmp_path / "m.jsonl")}


def test_an_answer_leads_to_the_next_open_row_and_can_be_undone(staff):
    staff.press("a")
    assert staff.selected == "Gender gender" and staff.rows[0].endswith("You accepted this")
    staff.press("n", "u")
    assert staff.selected == "Gender gender" and staff.text("#progress").startswith("1 answer,")
    staff.press(Keys.UP, "x")
    assert staff.text("#progress").startswith("0 answers,")
    staff.click("#download")
    assert "no answers to download" in staff.text("#status")


def test_an_answer_on_a_container_covers_the_open_rows_below_it(staff):
    staff.select("Home.Region")
    staff.press("t", "nickname", Keys.ENTER)
    staff.select("Container Home")
    staff.press("n")
    staff.select("Leave →")
    staff.press("g")
    assert decisions_in(staff.download()) == [
        ("$.Home", None, "accept"),
        ("$.Home.City", "$.city", "no-counterpart"),
        ("$.Home.Region", None, "choose", "$.Home.Region", "$.nickname"),
        ("$.Leave", None, "accept"),
        ("$.Leave.Days", None, "accept"),
        ("$.Leave.Kind", None, "accept"),
    ]


def test_a_target_is_filled_by_the_last_choice_alone(staff):
    staff.select("FirstName")
    staff.press("a")
    for source in "Secret", "Leave.Kind":
        staff.select(f"{source} → goes")
        staff.press("t", "first name")
        assert "This would replace" in staff.text(".choice")
        staff.press(Keys.ENTER)
    assert decisions_in(staff.download()) == [("$.Leave.Kind", None, "choose", "$.Leave.Kind", "$.firstName")]


def test_a_runner_up_is_chosen_where_it_is_described(staff):
    staff.select("employer")
    runner_up = staff.texts(".candidate .path")[0]
    staff.click(".candidate button")
    assert decisions_in(staff.download()) == [(None, "$.employer", "choose", f"$.{runner_up}", "$.employer")]


def test_a_browser_that_keeps_nothing_is_told_of(staff):
    staff.run("Storage.prototype.setItem = () => { throw new DOMException('full') }")
    staff.press("a")
    assert "does not keep your answers" in staff.text("#notices")
    assert len(decisions_in(staff.download())) == 1
    staff.run("window.onbeforeunload = null")
