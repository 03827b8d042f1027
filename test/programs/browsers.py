"""Headless Chromium and Firefox, with real keys and clicks, through WebDriver BiDi.

Debian has no geckodriver, which Selenium would need. Both browsers open local files only: they
resolve no name, and their updates, telemetry and other background traffic are off.
"""

import base64
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import websocket

TAB, ENTER, BACKSPACE, UP, RIGHT, DOWN = "\ue004", "\ue006", "\ue003", "\ue013", "\ue014", "\ue015"

CHROMIUM_FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--disable-breakpad",
    "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--remote-debugging-pipe"]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.download.alwaysOpenPanel": False,
    "browser.download.folderList": 2,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "telemetry.fog.test.localhost_port": -1,
    **dict.fromkeys([
        "app.normandy.enabled", "browser.newtabpage.enabled", "browser.search.update",
        "browser.safebrowsing.downloads.enabled", "browser.safebrowsing.malware.enabled",
        "browser.safebrowsing.phishing.enabled", "browser.safebrowsing.blockedURIs.enabled",
        "browser.topsites.contile.enabled", "datareporting.healthreport.uploadEnabled",
        "datareporting.policy.dataSubmissionEnabled", "datareporting.usage.uploadEnabled",
        "dom.push.connection.enabled", "extensions.getAddons.cache.enabled",
        "extensions.systemAddon.update.enabled", "extensions.update.enabled",
        "media.gmp-manager.updateEnabled", "network.captive-portal-service.enabled",
        "network.connectivity-service.enabled", "toolkit.telemetry.enabled"], False),
}


def wait_for(find):
    """Gives what `find` gives, once that is anything."""
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


class Browser:
    """One tab. `errors` gathers what its pages log as errors."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.downloads = self.folder / "downloads"
        self.downloads.mkdir(parents=True)
        self.errors = []
        self.ids = itertools.count()
        words, port_pattern, capabilities = self.launcher()
        log = self.folder / "log"
        with log.open("w") as out:
            self.process = subprocess.Popen(
                words, stdout=out, stderr=out, start_new_session=True,
                env={**os.environ, "HOME": str(self.folder), "MOZ_CRASHREPORTER_DISABLE": "1",
                     "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"})
        try:
            port = wait_for(lambda: re.search(port_pattern, log.read_text()))[1]
            self.socket = websocket.create_connection(
                f"ws://127.0.0.1:{port}/session", timeout=120, suppress_origin=True,
                http_no_proxy=["127.0.0.1"])
            self.send("session.new", capabilities={"alwaysMatch": capabilities})
            self.send("session.subscribe", events=["log.entryAdded"])
            self.tab = self.frame = self.send("browsingContext.create", type="tab")["context"]
        except BaseException:
            self.close()
            raise

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def send(self, method, **params):
        number = next(self.ids)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != number:
            if reply.get("method") == "log.entryAdded" and reply["params"]["level"] == "error":
                self.errors.append(reply["params"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url, width=1400, height=1000):
        """Loads the page anew, even if only the fragment differs."""
        self.frame = self.tab
        self.send("browsingContext.navigate", context=self.tab, url="about:blank", wait="complete")
        self.send("browsingContext.setViewport", context=self.tab,
                  viewport={"width": width, "height": height})
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def open_framed(self, url, scheme, width=1400, height=1000):
        """A page in a frame takes the frame's colour scheme for the user's preference."""
        wrapper = self.folder / "frame.html"
        wrapper.write_text(f'<!DOCTYPE html><iframe src="{url}" style="color-scheme: {scheme}; '
                           'position: fixed; inset: 0; width: 100%; height: 100%; border: 0">')
        self.open(wrapper.as_uri(), width, height)
        tree = self.send("browsingContext.getTree", root=self.tab)
        self.frame = tree["contexts"][0]["children"][0]["context"]

    def set_scheme(self, scheme):
        self.value(f"document.querySelector('iframe').style.colorScheme = '{scheme}'", self.tab)

    def value(self, expression, context=None):
        reply = self.send("script.evaluate", expression=f"JSON.stringify({expression})",
                          target={"context": context or self.frame}, awaitPromise=False)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"].get("value", "null"))

    def each(self, selector, expression):
        """The expression's value for each `node` that the selector finds."""
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})]"
                          f".map(node => {expression})")

    def texts(self, selector):
        return [text.replace("\u00a0", " ") for text in self.each(selector, "node.textContent")]

    def act(self, source, actions):
        self.send("input.performActions", context=self.tab,
                  actions=[{"type": source, "id": source, "actions": actions}])

    def press(self, keys):
        self.act("key", [{"type": kind, "value": key}
                         for key in keys for kind in ("keyDown", "keyUp")])

    def click(self, selector, index=0):
        """Presses and releases where the element lies before the press."""
        x, y = self.value(f"""(node => {{
            node.scrollIntoView({{block: 'center'}});
            const box = node.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
            }})([...document.querySelectorAll({json.dumps(selector)})].at({index}))""")
        self.act("pointer", [{"type": "pointerMove", "x": x, "y": y},
                             {"type": "pointerDown", "button": 0},
                             {"type": "pointerUp", "button": 0}])

    def download(self, selector, suffix):
        """Clicks a button. Gives the name and the bytes of the file that it saves."""
        self.click(selector)
        file, = wait_for(lambda: [path for path in self.downloads.glob(f"*{suffix}")
                                  if path.stat().st_size > 0])
        content = file.read_bytes()
        file.unlink()
        return file.name, content

    def screenshot(self):
        """A PNG of the viewport."""
        return base64.b64decode(
            self.send("browsingContext.captureScreenshot", context=self.tab)["data"])


class Chromium(Browser):
    def launcher(self):
        flags = [*CHROMIUM_FLAGS, f"--user-data-dir={self.folder / 'profile'}",
                 *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        options = {"binary": shutil.which("chromium"), "args": flags,
                   "prefs": {"download.default_directory": str(self.downloads),
                             "profile.default_content_setting_values.automatic_downloads": 1}}
        return (["chromedriver", "--port=0"], r"successfully on port (\d+)",
                {"goog:chromeOptions": options})


class Firefox(Browser):
    def launcher(self):
        profile = self.folder / "profile"
        profile.mkdir()
        preferences = {**FIREFOX_PREFERENCES, "browser.download.dir": str(self.downloads)}
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in preferences.items()))
        return (["firefox-esr", "--headless", "--no-remote", "--profile", profile,
                 "--remote-debugging-port=0"], r"listening on ws://127\.0\.0\.1:(\d+)", {})
