import os
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from sameas.review_page import ReviewServer
from sameas.review_page.desk import Desk, Selection
from sameas_loaders.errors import SameasError
from tests.review.support import BELIEFS

ACCEPT = "decide?verb=accept&source=a1&target=b1"


@pytest.fixture
def client():
    with httpx.Client(trust_env=False, timeout=60) as client:
        yield client


def test_it_needs_the_token_and_refuses_other_origins_and_hosts(world, client):
    world.align("ab", BELIEFS)
    before = world.state()
    with ReviewServer(world.driver) as server:
        address = urlsplit(server.url)
        root = f"http://{address.netloc}"
        for url in (f"{root}/", f"{root}/{'x' * 32}/", f"{root}/é/", server.url[:-2] + "/"):
            assert client.get(url).status_code == client.post(url + ACCEPT).status_code == 403
        for origin in ("http://other.example", "http://127.0.0.1", "null"):
            assert client.post(server.url + ACCEPT, headers={"Origin": origin}).status_code == 403
        elsewhere = {"Host": f"other.example:{address.port}"}
        assert client.get(server.url, headers=elsewhere).status_code == 400
        assert client.post(server.url + ACCEPT, headers=elsewhere).status_code == 400
        assert client.get(server.url + ACCEPT).status_code == 405
        assert world.state() == before

        assert client.post(server.url + ACCEPT, headers={"Origin": root}).status_code == 303
        assert world.pairs() == ["a0 b0", "a1 b1"]
        with pytest.raises(SameasError, match="is not free"):
            ReviewServer(world.driver, port=address.port).__enter__()
    with pytest.raises(httpx.ConnectError):
        client.get(server.url)


def test_bad_input_gets_a_message(world, client):
    world.align("ab", BELIEFS)
    with ReviewServer(world.driver) as server:
        for method, path, message in [
            ("GET", "?least=many", "least: Input should be a valid integer"),
            ("GET", "?source=a9&target=b1", "has no node with the key"),
            ("POST", "decide?verb=merge&source=a1&target=b1", "verb: Input should be"),
            ("POST", "decide?verb=undo&source=a1&target=b1", "there is no decision"),
            ("POST", "undo", "no decision of yours"),
            ("POST", "draw", "size: Field required"),
        ]:
            response = client.request(method, server.url + path)
            assert response.is_client_error and message in response.text


def test_it_keeps_up_with_what_happens_elsewhere(world):
    def next_pair():
        desk.follow()
        pair = desk.first(Selection())
        return pair and " ".join(side.entity.key for side in pair.sides)

    world.align("ab", {"a0 b0": 0.8, "a1 b2": 0.7, "a2 b1": 0.6, "a3 b3": 0.5})
    desk = Desk(world.driver, "b", "a")
    assert next_pair() == "a0 b0"
    world.decide("reject", "a0 b0")
    world.load("a", [0, 2, 3])
    assert next_pair() == "a2 b1"
    assert desk.counts(Selection())["review"] == 2
    desk.decide("accept", ("a2", "b1"))
    world.align("ba")
    assert next_pair() == "b3 a3"
    assert desk.undo().keys == ("b1", "a2")
    assert world.pairs() == []


def test_the_command_serves_on_loopback_and_keeps_the_token_from_the_browsers_command_line(
    world, client, sameas, tmp_path
):
    world.align("ab", BELIEFS)
    command = [sys.executable, "-c", "from sameas.cli import main; main()", "review"]
    environment = os.environ | {"BROWSER": "echo"}
    pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, env=environment, text=True, **pipes) as process:
        try:
            url, _, opened = (process.stdout.readline().split()[-1] for _ in range(3))
            sockets = psutil.Process(process.pid).net_connections()
            assert [s.laddr.ip for s in sockets if s.status == "LISTEN"] == ["127.0.0.1"]
            assert urlsplit(url).path not in opened
            assert "To review" in client.get(opened, follow_redirects=True).text
            assert client.get(opened).status_code == 403
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 0)

    world.load("c")
    world.align("ac", {})
    assert "Name the two graphs of one: a b; a c." in sameas("review", status=1)
    assert "There is no alignment of 'b' and 'c'" in sameas("review", "b", "c", status=1)
