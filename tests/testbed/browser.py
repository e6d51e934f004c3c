"""Headless Chromium, driven through the WebDriver protocol."""
import http.client
import json
import os
import shutil
import subprocess
import sys
import unittest

from bed import PATIENCE, Bed, free_port, wait_for

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server",
         "--hide-scrollbars", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


class DriverError(Exception):
    pass


class Browser:
    def __init__(self, folder):
        log = folder / "driver.log"
        # Left to itself, the driver takes a port that is free in IPv6, and quits if it is not in IPv4.
        port = free_port()
        with log.open("w") as stream:
            self.driver = subprocess.Popen([DRIVER, f"--port={port}"], stdout=stream, stderr=stream,
                                           env=os.environ | {"HOME": str(folder)})
        try:
            wait_for(lambda: "started successfully" in log.read_text())
            self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=2 * PATIENCE)
            self.session = ""
            flags = FLAGS + [f"--user-data-dir={folder}/profile"] + ["--no-sandbox"] * (os.geteuid() == 0)
            options = {"binary": CHROMIUM, "args": flags}
            wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}}
            self.session = "/" + self.call("", capabilities={"alwaysMatch": wanted})["sessionId"]
            self.call("/goog/cdp/execute", cmd="Browser.setDownloadBehavior",
                      params={"behavior": "allow", "downloadPath": str(folder)})
        except BaseException:
            self.driver.kill()
            raise

    def call(self, path, method="POST", **fields):
        self.connection.request(method, f"/session{self.session}{path}",
                                json.dumps(fields) if method == "POST" else None)
        response = self.connection.getresponse()
        value = json.load(response)["value"]
        if response.status != 200:
            raise DriverError(value["error"], value["message"])
        return value

    def close(self):
        try:
            self.call("", "DELETE")
        finally:
            self.connection.close()
            self.driver.terminate()
            self.driver.wait()

    def script(self, source, *arguments):
        return self.call("/execute/sync", script=source, args=arguments)

    def load(self, url):
        self.call("/url", url=url)

    def visit(self, page):
        self.script("if (location.hash !== arguments[0]) location.hash = arguments[0];", f"#/{page}")
        self.await_page(page)

    def await_page(self, page):
        wait_for(lambda: self.count(f"[data-ready='#/{page}']"))

    def count(self, selector):
        return self.script("return document.querySelectorAll(arguments[0]).length", selector)

    def text(self, selector="main"):
        return self.script("return document.querySelector(arguments[0])?.innerText ?? ''", selector)

    def await_text(self, fragment, selector="main"):
        try:
            return wait_for(lambda: fragment in (text := self.text(selector)) and text)
        except TimeoutError:
            raise AssertionError(f"'{fragment}' never came into: {self.text('body')}") from None

    def find(self, xpath):
        return self.call("/element", using="xpath", value=xpath)

    def act(self, xpath, action, **fields):
        """A live page may replace an element at any moment, so this finds it again if need be."""
        def attempt():
            try:
                (element,) = self.find(xpath).values()
                self.call(f"/element/{element}/{action}", **fields)
                return True
            except DriverError as error:
                if error.args[0] not in ("no such element", "stale element reference", "element not interactable"):
                    raise
                return False
        wait_for(attempt)

    def click(self, label, within=""):
        self.act(f"{within}//*[self::button or self::a][.='{label}'][not(@aria-busy)]", "click")

    def point(self, xpath):
        """Moves the mouse to the element, and leaves it there."""
        self.mouse = self.script("""arguments[0].scrollIntoView({block: 'nearest'});
            const {x, y, width, height} = arguments[0].getBoundingClientRect();
            return {x: x + width / 2, y: y + height / 2};""", self.find(xpath))
        self.use_mouse("mouseMoved")

    def press(self, count=1):
        """Clicks whatever is under the mouse. With 2, it is the second click of a double click."""
        for kind in ("mousePressed", "mouseReleased"):
            self.use_mouse(kind, button="left", clickCount=count)

    def use_mouse(self, kind, **fields):
        self.call("/goog/cdp/execute", cmd="Input.dispatchMouseEvent", params={"type": kind} | self.mouse | fields)

    def fill(self, within="", **values):
        for name, value in values.items():
            xpath = f"{within}//input[@name='{name.replace('_', '-')}']"
            if name != "file":
                self.act(xpath, "clear")
            self.act(xpath, "value", text=value)

    def choose(self, name, value, within=""):
        self.act(f"{within}//select[@name='{name}' or @aria-label='{name}']/option[@value='{value}']", "click")

    def value(self, selector):
        return self.script("return document.querySelector(arguments[0])?.value", selector)

    def confirm(self, answer="accept"):
        """Gives the question. The other answer is "dismiss"."""
        question = self.call("/alert/text", "GET")
        self.call(f"/alert/{answer}")
        return question

    def enter(self, link, name):
        """Follows a one-time link."""
        self.load(link)
        self.await_text(f"Welcome, {name}")

    def open_tab(self):
        """Goes to a new tab, and gives the one that it left."""
        left = self.call("/window", "GET")
        self.call("/window", handle=self.call("/window/new", type="tab")["handle"])
        return left

    def close_tab(self, then):
        self.call("/window", "DELETE")
        self.call("/window", handle=then)

    def resize(self, width, height):
        self.call("/goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride",
                  params={"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def errors(self):
        """Those of scripts and of the content security policy since the last call."""
        return [entry["message"] for entry in self.call("/se/log", type="browser") if entry["source"] != "network"]


class PageCase(unittest.TestCase):
    """Its tests share one server and one browser."""

    @classmethod
    def open_bed(cls):
        cls.bed.open()

    @classmethod
    def setUpClass(cls):
        cls.bed = Bed()
        cls.addClassCleanup(cls.bed.close)
        cls.open_bed()
        cls.browser = Browser(cls.bed.folder)
        cls.addClassCleanup(cls.browser.close)
        cls.browser.resize(1200, 800)

    @classmethod
    def become(cls, name, role="user"):
        """Logs the browser in to a new account, and gives a client with the same login."""
        cls.browser.enter(cls.bed.admin.post("accounts", name=name, role=role)["link"], name)
        (cookie,) = cls.browser.call("/cookie", "GET")
        client = cls.bed.stranger().copy(Cookie=f"{cookie['name']}={cookie['value']}")
        return client.copy(X_CSRF_Token=client.get("session")["csrf"])

    def tearDown(self):
        self.assertEqual(self.browser.errors(), [])


def main():
    if not (CHROMIUM and DRIVER):
        print("skipped: it needs chromium and chromedriver")
        sys.exit(77)
    unittest.main()
