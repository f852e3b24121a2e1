"""The web app in Chromium. HOMEROOM_SCREENSHOTS names a folder for a picture of each view."""

import contextlib
import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from driver import ROOT
from serving import PATIENCE

AXE = ROOT / "web/node_modules/axe-core/axe.min.js"
DESKTOP, PHONE = {"width": 1360, "height": 860}, {"width": 375, "height": 740}
SERIOUS_FINDINGS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
  .filter(({impact}) => impact === "serious" || impact === "critical")
  .map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)"""

expect.set_options(timeout=1000 * PATIENCE)


@contextlib.contextmanager
def chromium():
    program = shutil.which("chromium")
    assert program, "scripts/test installs Chromium for this test"
    # No name resolves but loopback's, so the browser can call nobody else.
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"]
    flags += ["--no-proxy-server", "--disable-quic", "--disable-gpu"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


class App(contextlib.AbstractContextManager):
    """Leaving the block checks that nothing threw, broke the policy or asked another host."""

    def __init__(self, browser, server, at="/", with_token=True, may_visit=()):
        self.url, self.faults = server.http_url, []
        self.profile = browser.new_context(viewport=DESKTOP, locale="en-GB", timezone_id="UTC")
        self.page = self.profile.new_page()
        self.page.set_default_timeout(1000 * PATIENCE)
        hosts = {urlsplit(url).netloc for url in (self.url, *may_visit)} | {""}
        self.page.on("request", lambda it: urlsplit(it.url).netloc in hosts or self._fault(it.url))
        self.page.on("pageerror", self._fault)
        self.page.on("console", lambda it: "Security Policy" in it.text and self._fault(it.text))
        token = f"{'&' if '?' in at else '?'}token={server.token}" if server.token else ""
        self.go(at + (token if with_token else ""))

    def __exit__(self, failed, *_):
        self.profile.close()
        assert failed or not self.faults

    def _fault(self, what):
        self.faults.append(str(what))

    def go(self, path):
        self.page.goto(self.url + path)

    def sign_in_as(self, client):
        cookies = [dict(name=each.name, value=each.value, url=self.url) for each in client.cookies]
        self.profile.add_cookies(cookies)

    def role(self, role, name=None, **options):
        return self.page.get_by_role(role, name=name, **options)

    def click(self, name):
        """The link or button of that name."""
        self.role("link", name).or_(self.role("button", name)).first.click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).or_(self.page.get_by_label(label + " *"))

    def drop(self, label, name, content):
        content = content.encode() if isinstance(content, str) else content
        self.field(label).set_input_files({"name": name, "mimeType": "", "buffer": content})

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def sees(self, *texts):
        for text in texts:
            expect(self.page.locator("body")).to_contain_text(text, use_inner_text=True)

    def is_at(self, title):
        expect(self.role("heading", level=1)).to_have_text(title)

    def inspect(self, view):
        """Light on a desktop and dark on a phone: no serious finding, and nothing too wide."""
        expect(self.role("status", "Loading")).to_have_count(0)
        self.page.evaluate(AXE.read_text())
        for scheme, size in (("dark", PHONE), ("light", DESKTOP)):
            self.page.set_viewport_size(size)
            self.page.emulate_media(color_scheme=scheme)
            expect(self.page.locator("html")).to_have_attribute("data-mantine-color-scheme", scheme)
            self.page.evaluate(
                "document.getAnimations().forEach(it => it instanceof CSSTransition && it.finish())"
            )
            if folder := os.environ.get("HOMEROOM_SCREENSHOTS"):
                self.page.screenshot(path=Path(folder, f"{view}-{scheme}.png"), caret="initial")
            findings = self.page.evaluate(SERIOUS_FINDINGS)
            assert not findings, f"{view}, {scheme}: {findings}"
            assert self.page.evaluate("document.documentElement.scrollWidth") <= size["width"], view
