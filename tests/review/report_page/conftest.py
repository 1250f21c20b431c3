import pytest

from tests.review.report_page.browser import Page, chromium
from tests.review.report_page.staff import staff_page


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, tmp_path):
    """Each test starts with no answers, and ends with nothing in the console."""
    yield Page(browser, tmp_path)
    browser.execute_script("localStorage.clear(); sessionStorage.clear()")
    browser.get("about:blank")
    assert browser.get_log("browser") == []


@pytest.fixture(scope="session")
def staff_file(tmp_path_factory):
    return staff_page(tmp_path_factory.mktemp("staff"))


@pytest.fixture
def staff(page, staff_file):
    return page.open(staff_file)
