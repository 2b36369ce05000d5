"""Headless Chromium, for pages that are files or are served on loopback."""

import io
import math
import shutil
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image

FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SOFTWARE_3D = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
DRAW_NOTHING = "Object.assign(WebGL2RenderingContext.prototype, { drawArrays() {}, drawArraysInstanced() {} })"
LOCAL = ("file:", "data:", "blob:", "http://127.0.0.1:")


@contextmanager
def pages_at(address, count, width=1280, height=800, flags=(), draws=False):
    """Each page has a browser of its own, its `errors`, and the requests that it made `abroad`, which are refused.

    Unless it `draws`, its 3D picture stays blank, since drawing in software takes every core.
    """
    sync_api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if (chromium := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("there is no chromium on the PATH")
    with sync_api.sync_playwright() as playwright:
        arguments = [*FLAGS, *SOFTWARE_3D, *flags]
        browsers = [playwright.chromium.launch(executable_path=chromium, args=arguments) for _ in range(count)]
        try:
            yield [
                _open(browser.new_context(viewport={"width": width, "height": height}).new_page(), address, draws)
                for browser in browsers
            ]
        finally:
            for browser in browsers:
                browser.close()


def _open(page, address, draws):
    if not draws:
        page.context.add_init_script(DRAW_NOTHING)
    page.errors, page.abroad = [], []
    page.set_default_timeout(90_000)
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.route(
        lambda url: not url.startswith(LOCAL), lambda route: (page.abroad.append(route.request.url), route.abort())
    )
    page.goto(address)
    return page


@contextmanager
def page_at(address, width=1280, height=800, flags=(), draws=False):
    with pages_at(address, 1, width, height, flags, draws) as (page,):
        yield page


class Pilot:
    """Works the keys and the mouse of a page of `fight`."""

    RADIANS_PER_COUNT = math.radians(0.11)

    def __init__(self, page):
        self.page, self.pointer = page, np.zeros(2)

    def join(self, name=None, shown="#standing", button="#play"):
        if name:
            self.page.fill("#name", name)
        self.page.click(button, trial=True)
        box = self.page.locator(button).bounding_box()
        self.pointer = np.rint([box["x"] + 10, box["y"] + 10])
        self.page.mouse.click(*self.pointer)
        self.page.wait_for_selector(shown)
        return self

    def wait(self, done, seconds=60):
        deadline = time.monotonic() + seconds
        while not (outcome := done()):
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(15)
        return outcome

    def sees(self, selector, text):
        self.page.locator(selector, has_text=text).wait_for()

    def move(self, right, down):
        self.pointer += (right, down)
        self.page.mouse.move(*self.pointer)

    def face(self, pawn, yaw):
        """`pawn` is this player on the server."""
        self.move(round(math.remainder(yaw - pawn.yaw, math.tau) / self.RADIANS_PER_COUNT), 0)
        self.wait(lambda: abs(math.remainder(yaw - pawn.yaw, math.tau)) < 0.01)

    @contextmanager
    def holding(self, key):
        self.page.keyboard.down(key)
        yield
        self.page.keyboard.up(key)

    @contextmanager
    def firing(self, button="left"):
        self.page.mouse.down(button=button)
        yield
        self.page.mouse.up(button=button)

    def has_ahead(self, colour):
        """Whether a patch of strong red, green or blue is near the middle of the picture."""
        pixels = np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"), float)
        row, column = np.array(pixels.shape[:2]) // 2
        middle = pixels[row : row + 50, column - 30 : column + 30]
        share = middle[..., ("red", "green", "blue").index(colour)] / (middle.sum(axis=2) + 30)
        return (share > 0.47).mean() > 0.15
