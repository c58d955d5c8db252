"""The processor time that a server spends on each request, and after a cancellation. It needs Linux."""

import re
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lsp"))
from client import Client, ResponseError, position_of  # noqa: E402

VIEWS = (
    "preprocessed",
    "ir",
    "ir-fwd",
    "ir-bwd",
    "ir-final",
    "fwd",
    "bwd",
    "hlsl",
    "glsl",
    "metal",
    "wgsl",
    "cuda",
    "cpp",
    "torch",
    "spirv-asm",
    "reflection",
)
REMEMBERED = ("/diagnostic", "/inlayHint")


def processor_time(process):
    """In ms, with the threads that have ended. The clock's id is the one that `clock_getcpuclockid` gives."""
    return 1e3 * time.clock_gettime((~process.pid << 3) | 2)


class Server:
    """It has one file open. Requests point at `loss`, or else at the last function that returns a value."""

    def __init__(self, executable, root, file, cache):
        self.client = Client([executable], {"XDG_CACHE_HOME": str(cache)}, timeout=90)
        self.client.initialize(root)
        self.uri, self.text = file.as_uri(), file.read_text(errors="replace")
        self.client.open(self.uri, self.text)
        self.edits = 0
        self.tasks = Path(f"/proc/{self.client.process.pid}/task")
        self.settle()

    def settle(self):
        self.client.request("textDocument/diagnostic", {"textDocument": {"uri": self.uri}})
        self.client.request("workspace/diagnostic", {"previousResultIds": []})
        self.client.request("textDocument/inlayHint", {"textDocument": {"uri": self.uri}})

    def edit_declaration(self):
        self.edits += 1
        self.client.edit(
            self.uri,
            len(self.text),
            len(self.client.texts[self.uri]),
            f"\nstatic const int benchmark{self.edits} = 1;\n",
        )

    def thread_times(self):
        times = {}
        for task in self.tasks.iterdir():
            try:
                times[task.name] = int((task / "schedstat").read_text().split()[0]) / 1e6
            except OSError:
                continue
        return times

    def time_at_rest(self):
        """A running thread's time lags by up to a tick, and a worker frees an answer after it has sent it."""
        for _ in range(1000):
            try:
                if all(stat.read_text().rsplit(")", 1)[1].split()[0] != "R" for stat in self.tasks.glob("*/stat")):
                    break
            except OSError:
                continue
            time.sleep(0.001)
        return processor_time(self.client.process)

    def answer(self, request):
        """A refusal is an answer too."""
        try:
            return self.client.response(request)
        except ResponseError as error:
            if error.code not in (-32800, -32803, -32601):
                raise
            return None

    def cost(self, method, params):
        """What the server remembers is asked for after an edit of a declaration."""
        start = self.time_at_rest()
        if method.endswith(REMEMBERED):
            self.edit_declaration()
        self.answer(self.client.start(method, params))
        spent = self.time_at_rest() - start
        if method.endswith(REMEMBERED):
            self.settle()
        return spent

    def lag(self, method, params, after):
        """The most that a thread works between the answer and a cancellation after that many ms of work."""
        if method.endswith(REMEMBERED):
            self.edit_declaration()
        start = self.time_at_rest()
        request = self.client.start(method, params)
        deadline = time.monotonic() + 1 + after / 100
        while processor_time(self.client.process) - start < after and time.monotonic() < deadline:
            time.sleep(0.001)
        self.client.notify("$/cancelRequest", {"id": request})
        before = self.thread_times()
        self.answer(request)
        lag = max(spent - before.get(thread, 0) for thread, spent in self.thread_times().items())
        self.settle()
        return lag

    def requests(self):
        """Each as a title, a method and its parameters."""
        document = {"textDocument": {"uri": self.uri}}
        heads = list(re.finditer(r"\b(?!if|for|while|switch)(\w+)\([^(){};]*\)\s*\{(?=[^{}]*\breturn\s)", self.text))
        head = re.search(r"\b(loss)\(float3", self.text) or heads[-1]
        inside = re.compile(r"\breturn\s").search(self.text, head.end()).end()
        at_name, in_body = (
            document | {"position": position_of(self.text, offset)} for offset in (head.start(1), inside)
        )
        whole = {"range": {"start": position_of(self.text, 0), "end": position_of(self.text, len(self.text))}}
        options = {"options": {"tabSize": 4, "insertSpaces": True}}
        types = re.search(r"\b(?:interface|struct) (\w+)", self.text)
        at_type = document | {"position": position_of(self.text, types.start(1))} if types else at_name
        for names, params in (
            ("diagnostic documentSymbol foldingRange documentLink codeLens semanticTokens/full", document),
            ("semanticTokens/range inlayHint", document | whole),
            ("hover declaration prepareRename prepareCallHierarchy", at_name),
            ("implementation prepareTypeHierarchy", at_type),
            ("definition typeDefinition documentHighlight completion signatureHelp", in_body),
            ("references", at_name | {"context": {"includeDeclaration": True}}),
            ("rename", at_name | {"newName": "benchmarkRenamed"}),
            ("selectionRange", document | {"positions": [in_body["position"]]}),
            (
                "codeAction",
                document
                | {"range": {"start": at_name["position"], "end": in_body["position"]}, "context": {"diagnostics": []}},
            ),
            ("formatting", document | options),
            ("rangeFormatting", document | whole | options),
            (
                "onTypeFormatting",
                document | options | {"ch": ";", "position": position_of(self.text, self.text.index(";", inside) + 1)},
            ),
        ):
            for name in names.split():
                yield name, f"textDocument/{name}", params
        for kind, params, ways in (
            ("Call", at_name, ("incomingCalls", "outgoingCalls")),
            ("Type", at_type, ("supertypes", "subtypes")),
        ):
            for item in (self.client.request(f"textDocument/prepare{kind}Hierarchy", params) or [])[:1]:
                for way in ways:
                    yield way, f"{kind.lower()}Hierarchy/{way}", {"item": item}
        yield "workspace/symbol", "workspace/symbol", {"query": head[1][:2]}
        yield "workspace/diagnostic", "workspace/diagnostic", {"previousResultIds": []}
        yield (
            "willRenameFiles",
            "workspace/willRenameFiles",
            {"files": [{"oldUri": self.uri, "newUri": self.uri.replace(".slang", "_moved.slang")}]},
        )
        for name in ("views", "functions", "profiles", "plot"):
            yield name, f"slanglens/{name}", at_name
        for view in VIEWS:
            yield f"emit {view}", "slanglens/emit", at_name | {"view": view}
        for name, view in (("showView", "hlsl"), ("gradcheck", None), ("insertDerivative", "bwd")):
            argument = {"uri": self.uri, "position": at_name["position"], "view": view}
            yield name, "workspace/executeCommand", {"command": f"slanglens.{name}", "arguments": [argument]}
