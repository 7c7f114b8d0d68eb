"""A stock Firefox, driven through Marionette, its own remote protocol.

Playwright needs either its own build of Firefox, or commands that Firefox ESR does not have yet.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager

WAIT_SECONDS = 60
FIREFOXES = (
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "C:/Program Files/Mozilla Firefox/firefox.exe",
)
NO_BACKGROUND_TRAFFIC = {
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "app.update.auto": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.region.update.enabled": False,
    "browser.safebrowsing.update.enabled": False,
    "browser.topsites.contile.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,  # stops whatever the others miss; a file needs no host name
    "network.proxy.type": 0,  # a proxy would look the names up instead
    "network.trr.mode": 5,  # no DNS over HTTPS
    "nimbus.rollouts.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


def wait_for(condition, what):
    deadline = time.monotonic() + WAIT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.1)


class Firefox:
    """Each message is its length, a colon, and JSON. A dialog makes the next command fail."""

    def __init__(self, stream):
        self.stream = stream
        self.receive()  # the greeting
        self.send("WebDriver:NewSession")

    def receive(self):
        length = b""
        while not length.endswith(b":"):
            character = self.stream.read(1)
            assert character, "Firefox has closed the connection"
            length += character
        return json.loads(self.stream.read(int(length[:-1])))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, error
        return result

    def evaluate(self, expression):
        return self.send("WebDriver:ExecuteScript", script=f"return {expression}", args=[])["value"]

    def find(self, selector):
        (element,) = self.send("WebDriver:FindElement", using="css selector", value=selector)[
            "value"
        ].values()
        return element

    def click(self, selector):
        self.send("WebDriver:ElementClick", id=self.find(selector))

    def type(self, selector, text):
        self.send("WebDriver:ElementSendKeys", id=self.find(selector), text=text)

    def expect(self, selector, texts):
        """Wait until the visible elements that match have these texts."""
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        shown = f"{elements}.filter(each => each.checkVisibility()).map(each => each.textContent)"
        wait_for(lambda: self.evaluate(shown) == texts, f"{texts} in {selector}")


@contextmanager
def running_firefox(program, profile):
    preferences = NO_BACKGROUND_TRAFFIC | {"marionette.port": 0}  # any free port
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items()]
    profile.mkdir()
    (profile / "user.js").write_text("\n".join(lines))
    port_file = profile / "MarionetteActivePort"

    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile, "about:blank"]
    environment = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # or it ignores our settings server
    with subprocess.Popen(command, env=environment) as process:
        try:
            wait_for(lambda: port_file.exists() and port_file.read_text(), "Firefox to start")
            address = ("127.0.0.1", int(port_file.read_text()))
            with (
                socket.create_connection(address, WAIT_SECONDS) as connection,
                connection.makefile("rwb") as stream,
            ):
                firefox = Firefox(stream)
                yield firefox
                firefox.send("Marionette:Quit")
        finally:
            process.terminate()
