"""Framing, lifecycle, text synchronization and transports."""
import socket

from client import ResponseError
from fixture import Fixture

SOURCE = "int $(f)f() { return 1; }\n"


class Protocol(Fixture):
    def error_code(self, method, params=None):
        with self.assertRaises(ResponseError) as caught:
            self.client.request(method, params)
        return caught.exception.code

    def test_empty_answers_unknown_messages_and_string_ids(self):
        self.serve("  $(blank)  \n" + SOURCE)
        self.assertIsNone(self.ask("hover", "blank"))
        self.assertEqual(self.ask("definition", "blank"), [])
        self.assertIsNone(self.ask_file("hover", "missing.slang", position={"line": 0, "character": 0}))
        self.assertEqual(self.error_code("no/such"), -32601)
        self.assertEqual(self.error_code("textDocument/hover", {"textDocument": 3}), -32602)
        self.client.notify("no/such")
        self.client.notify("textDocument/didChange", {"textDocument": {}})
        self.client.send(id="text", method="textDocument/hover", params=self.at("f"))
        self.assertIn("int f()", self.client.response("text")["contents"]["value"])

    def test_malformed_messages_end_nothing_else(self):
        self.serve(SOURCE)
        frame = lambda body: b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
        for data, code in ((frame(b"{oops"), -32700), (frame(b"[" * 100000), -32700), (frame(b"[1]"), -32600),
                           (frame(b'"\xff"'), -32700), (b"Content-Length: many\r\n\r\n{}", -32700)):
            self.client.send_bytes(data)
            with self.assertRaises(ResponseError) as caught:
                self.client.response(None)
            self.assertEqual(caught.exception.code, code)
            self.assertIn("int f()", self.hover("f"))

    def test_lifecycle(self):
        self.launch()
        self.assertEqual(self.error_code("textDocument/hover"), -32002)
        self.client.initialize(self.root)
        self.assertEqual(self.error_code("initialize", {}), -32600)
        self.assertIsNone(self.client.request("shutdown"))
        self.assertEqual(self.error_code("textDocument/hover"), -32600)
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(60), 0)
        self.launch().notify("exit")
        self.assertEqual(self.client.process.wait(60), 1)
        self.launch().input.close()
        self.assertEqual(self.client.process.wait(60), 1)

    def test_changes(self):
        self.serve("broken")
        span = lambda *numbers: dict(zip(("start", "end"), ({"line": l, "character": c} for l, c in zip(numbers[::2], numbers[1::2]))))
        self.client.change(self.uri(), [{"text": "int a\r\nint b;\rint c;"}, {"range": span(0, 99, 0, 99), "text": ";"},
                                        {"range": span(2, 4, 2, 5), "text": "d"}, {"range": span(9, 0, 9, 0), "text": "int e;"}])
        self.assertEqual([s["name"] for s in self.ask_file("documentSymbol")], ["a", "b", "d", "e"])
        self.expect_clean()

    def test_each_request_sees_the_text_of_its_time(self):
        self.serve(SOURCE)
        ids = []
        for old, new in (("int", "uint"), ("uint", "half")):
            self.replace(old, new)
            ids.append(self.client.start("textDocument/hover", self.client.at(self.uri(), 5)))
        self.assertEqual([self.client.response(i)["contents"]["value"].split()[1] for i in ids], ["uint", "half"])

    def test_cancellation(self):
        self.serve("".join(f"float f{i}(float x) {{ return sin(x) + {i}; }}\n" for i in range(3000)))
        self.assert_cancels("textDocument/semanticTokens/full", {"textDocument": {"uri": self.uri()}})
        self.assertIsNotNone(self.client.request("textDocument/hover", self.client.at(self.uri(), 6)))

    def test_position_encodings(self):
        before = "/* 😀 漢 */ int f() { return "
        for encoding, codec, width in (("utf-8", "utf-8", 1), ("utf-16", "utf-16-le", 2), ("utf-32", "utf-32-le", 4)):
            self.serve(before + "nothing; }", capabilities={"general": {"positionEncodings": [encoding]}})
            self.assertEqual(self.client.capabilities["positionEncoding"], encoding)
            [error] = self.expect_codes(["E30015"])
            self.assertEqual(error["range"]["start"]["character"], len(before.encode(codec)) // width)
            self.client.change(self.uri(), [{"range": error["range"], "text": "1"}])
            self.expect_clean()

    def test_byte_order_marks_and_crlf(self):
        """An editor may keep the mark in an open file, and does not show the one on disk."""
        self.serve({"lib.slang": "\ufeffint g() { return 1; }\r\n", "main.slang": "\ufeffimport lib; int $(f)f()\r\n{\r\n    return $(g)g();\r\n}\r\n"})
        self.expect_clean()
        self.assertEqual(self.marks_of(self.ask("definition", "f")), ["f"])
        self.assertEqual(self.ask("definition", "g")[0]["range"]["start"], {"line": 0, "character": 4})
        self.assertEqual(self.edited(self.ask("rename", "f", newName="h")), self.text().replace("f()", "h()"))

    def test_a_file_keeps_the_spelling_of_its_uri(self):
        self.serve({"é+a.slang": SOURCE}, opened=None)
        uri = self.uri("").rstrip("/") + "/%c3%a9+%61.slang"
        self.client.open(uri, "int f() { return missing; }")
        self.assertEqual([d["code"] for d in self.client.diagnostics(uri)], ["E30015"])
        self.assertEqual(self.client.request("textDocument/definition", self.client.at(uri, 4))[0]["uri"], uri)

    def test_closing_a_file_outside_the_workspace_clears_it(self):
        self.serve({}, opened=None)
        uri = (self.folder / "outside.slang").as_uri()
        self.client.open(uri, "nonsense")
        self.client.diagnostics(uri, bool)
        self.client.close(uri)
        self.client.diagnostics(uri, lambda found: found == [])


class Transports(Fixture):
    def converse(self, *flags, connect):
        self.write(SOURCE)
        self.launch(*flags, connect=lambda process: self.enterContext(connect(process)).makefile("rwb")).initialize(self.root)
        self.assertIn("int f()", self.hover("f"))

    def test_listening_drops_what_is_not_lsp(self):
        def connect(process):
            address = ("127.0.0.1", int(process.stderr.readline().rsplit(b":", 1)[1]))
            self.enterContext(socket.create_connection(address))
            with socket.create_connection(address, timeout=60) as browser:
                browser.sendall(b"POST / H")
                self.assertEqual(browser.recv(1), b"")
            return socket.create_connection(address)
        self.converse("--listen", "0", connect=connect)

    def test_connecting_to_a_port(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            self.converse(f"--socket={server.getsockname()[1]}", connect=lambda _: server.accept()[0])

    def test_connecting_to_a_pipe(self):
        with socket.create_server(str(self.folder / "pipe"), family=socket.AF_UNIX) as server:
            self.converse(f"--pipe={self.folder / 'pipe'}", connect=lambda _: server.accept()[0])
