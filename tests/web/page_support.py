"""Text with markup in it, and plain requests to the site."""

import http.client
from contextlib import closing
from urllib.parse import urlsplit

MARKUP = "<img src=x onerror=alert(1)>"
BODY = f"""Call `charge_card`. {MARKUP} <script>alert(2)</script>

[bad](javascript:alert(3)) [sneaky](//127.0.0.1:1/x) [![good](a.png)](https://127.0.0.1:1/) [other](other.md)
![picture](http://127.0.0.1:1/a.png)

## Restrictions
- NEVER guess.
"""


def request(address, path, method="GET", **headers):
    """Give the status and the text of the site's response."""
    with closing(http.client.HTTPConnection(urlsplit(address).netloc)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def status_of(address, path, method="GET", **headers):
    status, _ = request(address, path, method, **headers)
    return status


def report_of(project):
    """Write the report outside the project, and give its address."""
    file = project.root.with_suffix(".html")
    project.run("report", "--out", file)
    return file.as_uri()


def go_to(page, name):
    page.get_by_role("navigation", name="Pages").get_by_role("link", name=name).click()
    page.wait_for_load_state()  # or the script would reset a filter that the test has just set


def field(page, name):
    """A filter of the list that is shown."""
    return page.locator(f".filters:visible [name={name}]")
