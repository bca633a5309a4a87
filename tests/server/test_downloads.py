"""Downloads, against a Maven repository on loopback."""

import base64
import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath

import pytest

from sameas.server import maven
from sameas.server.releases import find_release
from sameas_loaders.errors import SameasError

CONTENT = {"org/x/a/1/a-1.jar": b"first" * 100, "org/x/b/1/b-1.jar": b"second" * 100}
JARS = {path: hashlib.sha256(content).hexdigest() for path, content in CONTENT.items()}


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        content = CONTENT[self.path.split("/", 2)[2]]
        fault = self.server.faults.pop() if self.server.faults else None
        self.send_response(503 if fault == "unavailable" else 200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write({"cut off": content[:9], "altered": content.upper()}.get(fault, content))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def repository(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server:
        server.requests, server.faults = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(maven, "CENTRAL", f"{server.url}/central")
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("SAMEAS_MAVEN_MIRROR", raising=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def fetched(folder):
    return [file.read_bytes() for file in maven.fetch(JARS, folder)]


def write_settings(home, text):
    (home / ".m2").mkdir()
    namespace = "http://maven.apache.org/SETTINGS/1.2.0"
    (home / ".m2" / "settings.xml").write_text(f'<settings xmlns="{namespace}">{text}</settings>')


def test_callers_at_the_same_time_download_each_jar_once(repository, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fetched, [tmp_path] * 4)) == [list(CONTENT.values())] * 4
    assert len(repository.requests) == len(JARS)


def test_a_damaged_file_and_a_leftover_are_replaced(repository, tmp_path):
    fetched(tmp_path)
    (tmp_path / "a-1.jar").write_bytes(b"fir")
    (tmp_path / "a-1.part").write_bytes(b"fi")
    assert fetched(tmp_path) == list(CONTENT.values())
    assert len(repository.requests) == len(JARS) + 1


@pytest.mark.parametrize("fault", ["cut off", "altered", "unavailable"])
def test_a_passing_fault_is_retried(repository, tmp_path, fault):
    repository.faults += [fault] * 2
    assert fetched(tmp_path) == list(CONTENT.values())


@pytest.mark.parametrize(
    ("fault", "reason"), [("cut off", "closed"), ("altered", "SHA-256"), ("unavailable", "503")]
)
def test_a_lasting_fault_leaves_no_jar(repository, tmp_path, monkeypatch, fault, reason):
    monkeypatch.setenv("SAMEAS_MAVEN_MIRROR", repository.url.replace("//", "//me:hunter2@") + "/m")
    repository.faults += [fault] * 100
    with pytest.raises(SameasError, match=rf"Cannot download a-1\.jar .*{reason}") as error:
        fetched(tmp_path)
    assert "hunter2" not in str(error.value)
    assert not list(tmp_path.glob("*.jar"))


@pytest.mark.parametrize(
    ("mirrors", "chosen"),
    [
        (["*"], "0"),
        (["snapshots", "external:*"], "1"),
        (["*", "central"], "1"),
        (["jboss, central"], "0"),
        (["*,!central"], "central"),
        ([], "central"),
    ],
)
def test_the_mirror_is_the_one_maven_would_choose(repository, tmp_path, mirrors, chosen):
    entries = [
        f"<mirror><id>{i}</id><mirrorOf>{of}</mirrorOf><url>{repository.url}/{i}</url></mirror>"
        for i, of in enumerate(mirrors)
    ]
    write_settings(tmp_path, f"<mirrors>{''.join(entries)}</mirrors>")
    fetched(tmp_path)
    assert {path.split("/")[1] for path, _ in repository.requests} == {chosen}


def test_the_mirror_gets_its_own_login(repository, tmp_path, monkeypatch):
    monkeypatch.setenv("TOKEN", "hunter2")
    write_settings(
        tmp_path,
        f"<mirrors><mirror><id>firm</id><mirrorOf>*</mirrorOf><url>{repository.url}/firm/</url>"
        "</mirror></mirrors><servers>"
        "<server><id>other</id><username>you</username><password>no</password></server>"
        "<server><id>firm</id><username>me</username><password>${env.TOKEN}</password></server>"
        "</servers>",
    )
    fetched(tmp_path)
    expected = "Basic " + base64.b64encode(b"me:hunter2").decode()
    assert {login for _, login in repository.requests} == {expected}


def test_broken_maven_settings_are_named(repository, tmp_path):
    write_settings(tmp_path, "<mirrors>")
    with pytest.raises(SameasError, match=r"settings\.xml: mismatched tag: line 1"):
        fetched(tmp_path)


@pytest.mark.parametrize("series", ["5.26", "2026.08"])
def test_the_jars_of_a_release_fit_in_one_folder(series):
    jars = find_release(series).jars()
    assert len({PurePosixPath(jar).name for jar in jars}) == len(jars) > 100
