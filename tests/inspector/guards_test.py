"""What the inspector's server refuses."""

import contextlib
import gzip
import http.client
import json
import socket
import unittest
from collections.abc import Iterable

from inspected_game import GameTest, strict_json

LIMIT = 1 << 20
HEAD_LIMIT = 64 << 10


class Guards(GameTest):
    def setUp(self) -> None:
        super().setUp()
        self.edit = json.dumps({"entity": self.hero, "component": "Health",
                                "value": {"points": 1}}).encode()
        self.set_path = self.game.url.path + "api/set"

    def assert_refused(self, status: int, code: str, path: str,
                       body: bytes | Iterable[bytes] | None, headers: dict[str, str] | None = None,
                       method: str = "POST") -> None:
        got, data = self.game.request(method, path, body, headers)
        self.assertEqual((got, strict_json(data)["errors"][0]["code"]), (status, code))
        self.assertEqual(self.game.ask("health"), "300")

    def test_every_path_needs_the_whole_token(self) -> None:
        own = self.game.url.path
        for prefix in ("/", own[:-2] + "/", own[:-2] + "x/", own[:-1] + "0/"):
            self.assert_refused(403, "W0804", prefix + "api/set", self.edit)
            for path in ("", "main.js", "api/state"):
                self.assert_refused(403, "W0804", prefix + path, None, method="GET")

    def test_another_host_or_origin_is_refused(self) -> None:
        port = self.game.url.port
        for header in ({"Host": f"game.invalid:{port}"}, {"Host": "127.0.0.1"},
                       {"Host": f"localhost:{port}.invalid"}, {"Origin": "null"},
                       {"Origin": "http://game.invalid"}, {"Origin": f"http://127.0.0.1:{port}0"}):
            self.assert_refused(403, "W0805", self.set_path, self.edit, header)
        own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
        self.assertEqual(self.game.request("POST", self.set_path, self.edit, own)[0], 200)
        self.assertEqual(self.game.ask("health"), "1")

    def test_bodies_are_limited_however_they_are_sent(self) -> None:
        full = self.edit.ljust(LIMIT)
        self.assert_refused(413, "W0806", self.set_path, full + b" ")
        self.assert_refused(413, "W0806", self.set_path, iter([full[:99], full[99:], b" "]))
        self.assert_refused(413, "W0806", self.set_path, gzip.compress(full + b" "),
                            {"Content-Encoding": "gzip"})
        self.assert_refused(413, "W0806", self.set_path, self.edit,
                            {"Content-Type": "multipart/form-data; boundary=x"})
        self.assertEqual(self.game.request("POST", self.set_path, iter([full]))[0], 200)

    def send_raw(self, data: bytes) -> tuple[int, str]:
        """The status and the error code, if any, of the reply to exactly these bytes."""
        with socket.create_connection(("127.0.0.1", self.game.url.port or 0), 60) as connection:
            with contextlib.suppress(ConnectionError):  # A refusal may come before all has gone.
                connection.sendall(data)
            response = http.client.HTTPResponse(connection)
            response.begin()
            errors = strict_json(response.read()).get("errors", [{"code": ""}])
            return response.status, errors[0]["code"]

    def test_the_request_line_and_headers_are_limited_in_all(self) -> None:
        start = f"POST {self.set_path} HTTP/1.1\r\nHost: {self.game.url.netloc}\r\n".encode()

        def request(head_size: int) -> bytes:
            head = start + b"Content-Length: %d\r\n" % len(self.edit)
            head += (b"Padding: ".ljust(998, b"x") + b"\r\n") * 64
            return (head + b"Last: ").ljust(head_size - 4, b"x") + b"\r\n\r\n" + self.edit

        for data in (request(HEAD_LIMIT + 1), request(LIMIT), b"GET /" + b"x" * HEAD_LIMIT):
            self.assertEqual(self.send_raw(data), (431, "W0812"))
        chunked = start + b"Transfer-Encoding: chunked\r\n\r\n"
        self.assertEqual(self.send_raw(chunked + b"0" * 9 * LIMIT), (413, "W0806"))
        self.assertEqual(self.game.ask("health"), "300")
        self.assertEqual(self.send_raw(request(HEAD_LIMIT)), (200, ""))
        self.assertEqual(self.game.ask("health"), "1")

    def test_an_unknown_or_repeated_argument_is_refused(self) -> None:
        own = self.game.url.path
        self.assert_refused(400, "W0807", self.set_path, b'{"entity": "1", ' + self.edit[1:])
        self.assert_refused(400, "W0807", own + "api/tree?serch=hero", None, method="GET")
        self.assertEqual(self.game.refusal("tree", expanded=["hero"]), "W0807")
        status, reply = self.game.post(
            "remove", {"entity": self.hero, "component": "Health", "instanse": 1})
        self.assertEqual(status, 400)
        self.assertIn("did you mean 'instance'?", reply["errors"][0]["message"])
        self.assertEqual(self.game.ask("health"), "300")

    def test_malformed_json_is_refused(self) -> None:
        cut = [self.edit[:size] for size in range(1, len(self.edit))]
        odd = [b'{"a":%b,%b' % (value, self.edit[1:]) for value in (
            b"01", b"1.", b"-", b"NaN", b"[1,]", b"tru", b'"\xff"', b'"\\ud800"', b'"\\udc00"',
            b'"\\u-123"', b'"\\x"', b'"\n"', b"[" * 100_000)]
        for body in (*cut, *odd, b"[]", self.edit + b"x", self.edit + b"\0x",
                     b"\xef\xbb\xbf" + self.edit, b"{}"):
            with self.subTest(body[:40]):
                self.assert_refused(400, "W0807", self.set_path, body)
        for body in odd:
            self.assertIn(b"is not JSON", self.game.request("POST", self.set_path, body)[1])

    def test_malformed_json_is_located(self) -> None:
        for body, byte in ((b'{"a": ?}', 7), (b"[" * 100, 65), (b'{"a"', 4)):
            self.assertIn(b"near byte %d" % byte, self.game.request("POST", self.set_path, body)[1])

    def test_only_the_calls_and_the_page_are_served(self) -> None:
        own = self.game.url.path
        for method, path in (("GET", "api/step"), ("GET", "api/nothing"), ("GET", "../index.html"),
                             ("PUT", "api/set"), ("POST", "main.js"), ("POST", "api/" + "a" * 999)):
            self.assert_refused(404, "W0808", own + path, None, method=method)
        self.assertEqual(self.game.ask("updates"), "0")
        status, page = self.game.request("GET", own, headers={
            "Accept-Encoding": "br, gzip", "Range": "bytes=999999-"})
        self.assertEqual((status, page[:15]), (200, b"<!doctype html>"))

    def test_an_edit_that_the_game_did_not_take_in_time_is_never_applied(self) -> None:
        self.game.ask("stall")
        status, reply = self.game.request("POST", self.set_path, self.edit)
        self.game.ask("go")
        self.assertEqual((status, strict_json(reply)["errors"][0]["code"]), (503, "W0809"))
        self.game.call("state")
        self.assertEqual(self.game.ask("health"), "300")


if __name__ == "__main__":
    unittest.main()
