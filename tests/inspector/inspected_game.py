"""Runs game.cpp, and talks to it and to its inspector."""

import http.client
import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

HERE = Path(__file__).resolve().parent
T = TypeVar("T")


def wait_for(probe: Callable[[], T], what: str) -> T:
    """The first result of `probe` that is true."""
    deadline = time.monotonic() + 60
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.005)
    return result


def strict_json(data: bytes) -> Any:
    def refuse(word: str) -> None:
        raise AssertionError(f"{word} is not JSON")
    return json.loads(data.decode("utf-8"), parse_constant=refuse)


def warren(*words: str | Path, cwd: Path = HERE) -> subprocess.CompletedProcess[str]:
    """Runs the command on the game's schemas and templates."""
    return subprocess.run([os.environ["WARREN_COMMAND"], *words, "--proto", HERE / "proto",
                           "--templates", HERE / "entities"],
                          cwd=cwd, capture_output=True, text=True, check=False)


class Game:
    def __init__(self, *flags: str) -> None:
        self.temporary = tempfile.TemporaryDirectory()
        self.process = subprocess.Popen([os.environ["WARREN_INSPECTED_GAME"], *flags], text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        env={**os.environ, "TMPDIR": self.temporary.name})
        self.address = self.read_line()
        self.url = urlsplit(self.address)

    def close(self) -> None:
        with self.temporary:
            self.process.communicate(timeout=60)
        if self.process.returncode != 0:
            raise AssertionError(f"the game ended with {self.process.returncode}")

    def read_line(self) -> str:
        assert self.process.stdout
        return self.process.stdout.readline().strip()

    def ask(self, line: str) -> str:
        """Asks the game itself, and not its inspector."""
        print(line, file=self.process.stdin, flush=True)
        return self.read_line()

    def request(self, method: str, path: str, body: bytes | Iterable[bytes] | None = None,
                headers: dict[str, str] | None = None) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection(self.url.netloc, timeout=60)
        try:
            try:
                connection.request(method, path, body, headers or {})
            except ConnectionError:
                pass  # A refusal may come before the whole body has gone.
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def post(self, call: str, arguments: dict[str, Any]) -> tuple[int, Any]:
        status, data = self.request("POST", f"{self.url.path}api/{call}",
                                    json.dumps(arguments).encode())
        return status, strict_json(data)

    def call(self, call: str, **arguments: Any) -> Any:
        status, reply = self.post(call, arguments)
        if status != 200:
            raise AssertionError(f"{call} {arguments}: {reply}")
        return reply

    def refusal(self, call: str, **arguments: Any) -> str:
        """The code with which the call is refused."""
        status, reply = self.post(call, arguments)
        return str(reply["errors"][0]["code"]) if status != 200 else "accepted"

    def find(self, search: str) -> str:
        return str(self.call("tree", search=search)["rows"][0]["id"])

    def step(self, frames: int) -> None:
        frame = self.call("state")["frame"] + frames
        self.call("step", frames=frames)
        wait_for(lambda: bool(self.call("state")["frame"] == frame), f"frame {frame}")

    def value(self, entity: str, component: str) -> Any:
        return self.instance(entity, component)["value"]

    def children(self, entity: str) -> list[str]:
        """Their labels."""
        root = self.call("state")["root"]
        reply = self.call("tree", expanded=[root, entity], reveal=entity, count=1000)
        own, *later = reply["rows"][reply["index"]:]
        return [row["label"] for row in later[:own["children"]]]

    def instance(self, entity: str, component: str) -> Any:
        components = self.call("entity", entity=entity)["components"]
        return next(each["instances"][0] for each in components
                    if each["type"].endswith("." + component))


class GameTest(unittest.TestCase):
    """Each test has a game of its own."""

    FLAGS: tuple[str, ...] = ("--paused",)

    def setUp(self) -> None:
        self.game = Game(*self.FLAGS)
        self.addCleanup(self.game.close)
        self.hero = self.game.find("hero")
        self.crate = self.game.find("Crate")


LEVEL = """# The first yard.
Children:
  - Inherits: Tank   # on the left
    Identifier: {name: west}
    Transform: {position: [-4, 0, 0]}

  - Inherits: Tank
    Identifier: {name: east}
    Transform: {position: [4, 0, 0]}
"""


class LevelTest(GameTest):
    """The game follows a copy of its templates, and has spawned a level from there."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "entities"
        shutil.copytree(HERE / "entities", self.folder)
        self.write("Yard.yml", LEVEL)
        self.FLAGS = (*self.FLAGS, "--quiet", "--templates", str(self.folder))
        super().setUp()
        wait_for(lambda: "Yard" in self.game.call("schema")["templates"], "the level")
        self.yard = self.game.call("spawn", template="Yard")["entity"]
        self.west = self.game.find("west")
        self.east = self.game.find("east")

    def read(self, name: str) -> str:
        return (self.folder / name).read_text("utf-8")

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, "utf-8")
