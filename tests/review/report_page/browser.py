"""Headless Chromium from the PATH, and the page as a reviewer handles it."""

import os
import re
import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (program and (driver := shutil.which("chromedriver"))):
        pytest.skip("needs chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in _FLAGS.split() + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


class Page:
    def __init__(self, browser, folder):
        self.browser, self._downloads = browser, folder / "downloads"
        behaviour = {"behavior": "allow", "downloadPath": str(self._downloads)}
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)
        self.resize(1280, 800)

    def open(self, file):
        self.browser.get(file.as_uri())
        return self

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def click(self, selector):
        self.find(selector).click()

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def texts(self, selector):
        """Of the elements that can be seen, each on one line."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((node) => node.checkVisibility()).map((node) => node.innerText)"""
        return [" ".join(text.split()) for text in self.run(script, selector)]

    def text(self, selector):
        return " ".join(self.texts(selector))

    @property
    def rows(self):
        """Without the fields that came close, which depend on the model."""
        return [re.sub(r" \(closest: .*?%\)", "", row) for row in self.texts(".item")]

    @property
    def selected(self):
        return self.text(".item[aria-selected=true] .end")

    def select(self, words):
        (number,) = (number for number, row in enumerate(self.rows, 1) if words in row)
        self.click(f".item:nth-child({number})")

    def search(self, query):
        box = self.find("#search")
        box.send_keys(webdriver.Keys.CONTROL, "a")
        box.send_keys(webdriver.Keys.BACKSPACE, query)

    def download(self):
        self.click("#download")
        wait = WebDriverWait(self.browser, 30, poll_frequency=0.05)
        (file,) = wait.until(lambda _: list(self._downloads.glob("*.answers.jsonl")))
        return file.replace(self._downloads.parent / file.name)
