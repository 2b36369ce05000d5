"""Headless Chromium, for pages that are files or are served on loopback."""

import shutil
from contextlib import contextmanager

import pytest

FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SOFTWARE_3D = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
LOCAL = ("file:", "data:", "blob:", "http://127.0.0.1:")


@contextmanager
def page_at(address, width=1280, height=800):
    """The page, with its `errors`, and the requests that it made `abroad`, which are all refused."""
    sync_api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if (chromium := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("there is no chromium on the PATH")
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS + SOFTWARE_3D)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.errors, page.abroad = [], []
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.route(
            lambda url: not url.startswith(LOCAL), lambda route: (page.abroad.append(route.request.url), route.abort())
        )
        page.goto(address)
        try:
            yield page
        finally:
            browser.close()
