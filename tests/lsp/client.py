"""A small LSP client, for the tests and the benchmark."""
import json
import os
import queue
import subprocess
import threading
import time
from pathlib import Path

CAPABILITIES = {
    "workspace": {"configuration": True, "applyEdit": True},
    "window": {"showDocument": {"support": True}, "workDoneProgress": True},
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor", "source"]}},
                       "isPreferredSupport": True},
        "rename": {"prepareSupport": True},
    },
}


class ResponseError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


def without_drive(text):
    """Under Wine, this machine's files are on the drive that SLANGLENS_DRIVE names."""
    drive = os.environ.get("SLANGLENS_DRIVE")
    return text.replace(f"/{drive}/", "/").replace(f"{drive}/", "/") if drive else text


def position_of(text, offset):
    """In UTF-16 units."""
    line_start = text.rfind("\n", 0, offset) + 1
    return {"line": text.count("\n", 0, offset), "character": len(text[line_start:offset].encode("utf-16-le")) // 2}


def offset_of(text, position):
    lines = text.split("\n")
    before = lines[position["line"]].encode("utf-16-le")[:2 * position["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[:position["line"]]) + len(before)


def apply_edits(text, edits):
    spans = [(offset_of(text, e["range"]["start"]), offset_of(text, e["range"]["end"]), index, e["newText"])
             for index, e in enumerate(edits)]
    for begin, end, _, new in sorted(spans, reverse=True):
        text = text[:begin] + new + text[end:]
    return text


class Client:
    # What the user picks when the server asks.
    choice = None

    def __init__(self, command, env=None, connect=None, timeout=60, **options):
        """`connect` gives the stream to talk over, when that is not the process's own."""
        self.process = subprocess.Popen([str(word) for word in command], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.PIPE if connect else None, env=env, **options)
        stream = connect(self.process) if connect else None
        self.input, self.output = stream or self.process.stdin, stream or self.process.stdout
        self.timeout = timeout
        self.settings = {}
        self.texts, self.versions, self.published = {}, {}, {}
        self.received = []
        self.responses = {}
        self.last_id = 0
        self.messages = queue.SimpleQueue()
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self):
        try:
            while header := self.output.readline():
                if not header.startswith(b"Content-Length: "):
                    raise ValueError(f"not a header: {header}")
                while self.output.readline().strip():
                    pass
                size = int(header.split()[1])
                # A server that is killed may stop within a message.
                if len(body := self.output.read(size)) == size:
                    self.messages.put(json.loads(without_drive(body.decode())))
        finally:
            self.messages.put(None)

    def send_bytes(self, data):
        try:
            self.input.write(data)
            self.input.flush()
        except BrokenPipeError:
            raise ConnectionError(f"the server ended with status {self.process.wait()}") from None

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method, params=None):
        self.send(method=method, params=params)

    def start(self, method, params=None):
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        return self.last_id

    def response(self, request_id):
        self.wait(lambda: request_id in self.responses)
        message = self.responses.pop(request_id)
        if "error" in message:
            raise ResponseError(message["error"])
        return message["result"]

    def request(self, method, params=None):
        return self.response(self.start(method, params))

    def wait(self, condition):
        """Handles messages until the condition holds."""
        deadline = time.monotonic() + self.timeout
        while not (result := condition()):
            try:
                message = self.messages.get(timeout=max(deadline - time.monotonic(), 0))
            except queue.Empty:
                raise TimeoutError(f"no such message came; the diagnostics are {self.published}") from None
            if message is None:
                raise ConnectionError(f"the server ended with status {self.process.wait()}")
            self._handle(message)
        return result

    def _handle(self, message):
        method, params = message.get("method"), message.get("params")
        if method is None:
            self.responses[message["id"]] = message
        elif method == "textDocument/publishDiagnostics":
            self.published[params["uri"]] = params
        else:
            self.received.append(message)
            if "id" in message:
                asks = method == "workspace/configuration"
                result = self.choice if method == "window/showMessageRequest" else None
                self.send(id=message["id"], result=[self.settings.get(i["section"]) for i in params["items"]] if asks else result)

    def sent(self, method):
        """The parameters of each such request or notification from the server."""
        return [message.get("params") for message in self.received if message["method"] == method]

    def initialize(self, root, **overrides):
        folders = [{"uri": Path(root).as_uri(), "name": "root"}] if root else None
        params = {"processId": None, "rootUri": folders and folders[0]["uri"], "workspaceFolders": folders,
                  "capabilities": CAPABILITIES, **overrides}
        self.capabilities = self.request("initialize", params)["capabilities"]
        self.notify("initialized", {})

    def open(self, uri, text):
        self.texts[uri], self.versions[uri] = text, self.versions.get(uri, 0) + 1
        self.published.pop(uri, None)
        self.notify("textDocument/didOpen",
                    {"textDocument": {"uri": uri, "languageId": "slang", "version": self.versions[uri], "text": text}})

    def change(self, uri, changes):
        self.versions[uri] += 1
        self.published.pop(uri, None)
        self.notify("textDocument/didChange",
                    {"textDocument": {"uri": uri, "version": self.versions[uri]}, "contentChanges": changes})

    def edit(self, uri, begin, end, new):
        text = self.texts[uri]
        self.texts[uri] = text[:begin] + new + text[end:]
        self.change(uri, [{"range": {"start": position_of(text, begin), "end": position_of(text, end)}, "text": new}])

    def close(self, uri):
        del self.texts[uri], self.versions[uri]
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def at(self, uri, offset):
        return {"textDocument": {"uri": uri}, "position": position_of(self.texts[uri], offset)}

    def diagnostics(self, uri, condition=lambda found: True):
        """Those of the current text, once they meet the condition."""
        def ready():
            latest = self.published.get(uri)
            return latest and latest.get("version", self.versions.get(uri)) == self.versions.get(uri) and condition(latest["diagnostics"])
        self.wait(ready)
        return self.published[uri]["diagnostics"]

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.reader.join()
        for stream in (self.input, self.output, self.process.stdin, self.process.stdout, self.process.stderr):
            try:
                stream and stream.close()
            except BrokenPipeError:
                pass
