"""Headless Chromium for the page tests, driven by Playwright."""

from contextlib import closing, contextmanager

from playwright.sync_api import sync_playwright

VIEWPORT = {"width": 1400, "height": 900}  # pixels


@contextmanager
def open_browser(executable_path):
    """Launch the installed Chromium at `executable_path`, and yield a `BrowserTab`. No browser is downloaded."""
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=executable_path)) as browser,
    ):
        yield BrowserTab(browser.new_page(viewport=VIEWPORT))


class BrowserTab:
    """A Playwright page. Every read asserts that the document has raised no error and requested no resource."""

    def __init__(self, page):
        self._page, self._faults = page, []
        page.on("pageerror", lambda error: self._faults.append(f"uncaught error: {error}"))
        page.on("request", self._record_request)

    def open_page(self, path, fragment=""):
        """Load the file at `path` with the URL `fragment`, and wait until its script has finished."""
        self._page.goto("about:blank")  # a change of fragment alone would not reload the file
        self._faults.clear()
        self._page.goto(f"{path.resolve().as_uri()}#{fragment}")
        try:
            self._page.wait_for_selector("body[data-ready]", state="attached")
        finally:
            self._assert_no_faults()

    def evaluate_script(self, expression):
        """Return the value of the JavaScript `expression`."""
        value = self._page.evaluate(expression)
        self._assert_no_faults()
        return value

    def get_text(self, selector):
        """Return the rendered text of the first element that matches `selector`."""
        text = self._page.locator(selector).first.inner_text()
        self._assert_no_faults()
        return text

    def press_key(self, key):
        """Press and release `key`, a value of `KeyboardEvent.key`."""
        self._page.keyboard.press(key)

    def click_element(self, selector, x_fraction=0.5, y_fraction=0.5):
        """Click the first element that matches `selector`, at these fractions of its width and height."""
        element = self._page.locator(selector).first
        box = element.bounding_box()
        element.click(position={"x": x_fraction * box["width"], "y": y_fraction * box["height"]})

    def drag_pointer(self, selector, x_fraction, y_fraction):
        """Drag from the centre of the first element that matches `selector` to these fractions of its size."""
        element, mouse = self._page.locator(selector).first, self._page.mouse
        element.hover()
        box = element.bounding_box()
        mouse.down()
        mouse.move(box["x"] + x_fraction * box["width"], box["y"] + y_fraction * box["height"])
        mouse.up()

    def _record_request(self, request):
        if request.resource_type != "document" and request.url != "data:,":
            self._faults.append(f"unexpected request: {request.url}")

    def _assert_no_faults(self):
        assert not self._faults, self._faults
