"""Serves the page on loopback."""

import socket
import time
import webbrowser
from contextlib import suppress
from secrets import token_urlsafe
from threading import Thread
from typing import Any, Self

from neo4j import Driver
from waitress import wasyncore
from waitress.server import create_server

from sameas.review_page.app import make_app
from sameas.review_page.desk import Desk
from sameas_loaders.errors import SameasError

LOOPBACK = "127.0.0.1"
LARGEST_BODY = 10_000


class ReviewServer:
    """The page of an alignment, served in the background inside a `with` block.

    The graphs need not be named if there is only one choice. Port 0 is any free port.
    """

    def __init__(
        self,
        driver: Driver,
        source: str | None = None,
        target: str | None = None,
        *,
        by: str | None = None,
        port: int = 0,
    ) -> None:
        self.desk = Desk(driver, source, target, by)
        self._port = port

    def __enter__(self) -> Self:
        try:
            listener = socket.create_server((LOOPBACK, self._port))
        except (OSError, OverflowError):
            raise SameasError(f"Port {self._port} is not free. Choose another, or none.") from None
        root = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        token, ticket = token_urlsafe(24), token_urlsafe(24)
        self.url = f"{root}/{token}/"
        self._ticket_url = f"{root}/{ticket}/"
        self._sockets: dict[int, Any] = {}
        self._server: Any = create_server(
            make_app(self.desk, token, ticket),
            self._sockets,
            sockets=[listener],
            max_request_body_size=LARGEST_BODY,
            threads=8,  # More than a browser's connections, so that none is logged as waiting.
        )
        self._thread = Thread(target=self._server.run, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.task_dispatcher.shutdown()  # A decision that is under way finishes.
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._sockets))
        self._thread.join()

    def open_browser(self, query: str = "") -> None:
        """Other users can read a browser's command line, so it gets an address for one use."""
        Thread(target=webbrowser.open, args=[self._ticket_url + query], daemon=True).start()

    def wait(self) -> None:
        """Serve until Ctrl-C."""
        with suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                time.sleep(1)
