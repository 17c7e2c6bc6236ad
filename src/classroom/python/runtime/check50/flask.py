"""Checking a Flask application through its test client, with no server."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from ._failures import Failure
from ._record import log, log_step
from .py import import_

Fields = Mapping[str, object]

# Imported once here, they need not be imported again by every check.
for _module in ("flask", "flask.testing", "bs4"):
    with contextlib.suppress(ImportError):
        importlib.import_module(_module)


class app:
    """The application called `app_name` in the student's file `path`."""

    def __init__(self, path: str = "application.py", app_name: str = "app") -> None:
        if not os.path.isfile(path):
            raise Failure(f"could not find {path}")
        application: Any = getattr(import_(path), app_name, None)
        if not hasattr(application, "test_client"):
            raise Failure(f"{path} has no Flask application called {app_name}")
        self.app = application
        # Exceptions then reach the check, in place of a page with the status 500.
        self.app.testing = True
        self._client = self.app.test_client()
        self.response: Any = None

    def get(
        self,
        route: str,
        data: Fields | None = None,
        params: Fields | None = None,
        follow_redirects: bool = True,
    ) -> app:
        return self._send("GET", route, data, params, follow_redirects=follow_redirects)

    def post(
        self,
        route: str,
        data: Fields | None = None,
        params: Fields | None = None,
        follow_redirects: bool = True,
    ) -> app:
        return self._send("POST", route, data, params, follow_redirects=follow_redirects)

    def status(self, code: int | None = None) -> Any:
        """The last response must have the status `code`. Without one, its status is returned."""
        actual = self.response.status_code
        if code is None:
            return actual
        log_step(f"checking that status code {code} is returned...")
        if actual != code:
            raise Failure(f"expected status code {code}, but got {actual}")
        return self

    def raw_content(self, output: str | None = None, str_output: str | None = None) -> Any:
        """Search the last response for the pattern `output`. Without one, return its bytes."""
        if output is None:
            return self.response.data
        return self._search(output, str_output, [self.response.get_data(as_text=True)])

    def content(
        self, output: str | None = None, str_output: str | None = None, **filters: Any
    ) -> Any:
        """As `raw_content`, for a page. `filters` choose its tags, as in Beautiful Soup."""
        from bs4 import BeautifulSoup  # type: ignore[import-not-found, unused-ignore]

        kind = self.response.mimetype
        if kind != "text/html":
            raise Failure(f"expected request to return HTML, but it returned {kind}")
        page = BeautifulSoup(self.response.data, "html.parser")
        if output is None:
            return page
        return self._search(output, str_output, [str(tag) for tag in page.find_all(**filters)])

    def _search(self, pattern: str, shown: str | None, texts: list[str]) -> app:
        shown = pattern if shown is None else shown
        log_step(f'checking that "{shown}" is in page')
        if not any(re.search(pattern, text) for text in texts):
            raise Failure(f'expected to find "{shown}" in page, but it is not there')
        return self

    def _send(
        self, method: str, route: str, data: Fields | None, params: Fields | None, **options: Any
    ) -> app:
        if params:
            route += ("&" if "?" in route else "?") + urlencode(params)
        log(f"sending {method.upper()} request to {route}")
        try:
            self.response = self._client.open(route, method=method.upper(), data=data, **options)
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            raise Failure(f"the application raised an exception: {cause}") from error
        return self
