#!/usr/bin/env python3
"""Measures language servers and compilers side by side, and prints a Markdown table.

  benchmark.py --server build/slanglens --server PATH/slangd --compiler build/slanglens --compiler PATH/slangc
               --workspace DIR/main.slang ... --kernel FILE ... --cases cases.jsonl --root PROJECTS
  benchmark.py --server build/slanglens --server PATH/slangd --cases cases.jsonl --root PROJECTS --declarations [--workspace FILE]

A compiler named slangc gets slangc's flags. Each time is a median. With two tools, the last column says how many
times the first is as fast, or as small. Memory is read from /proc, so that needs Linux.
"""
import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lsp"))
from client import Client, position_of  # noqa: E402
from projects import longest_cases, read_cases  # noqa: E402
from server_costs import processor_time  # noqa: E402

MISSING = "benchmarkMissing"


def timed(work):
    start = time.perf_counter()
    work()
    return 1e3 * (time.perf_counter() - start)


def median_of(rounds, work):
    return statistics.median(timed(lambda: work(index)) for index in range(rounds))


def megabytes(client, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{client.process.pid}/status").read_text())[1]) / 1024


class Session:
    """A server with one file open. Edits go before the last `return` of the file that starts a line."""

    def __init__(self, server, file, root, settings):
        self.client = Client([server], timeout=180)
        self.client.settings = settings | {f"slang.{key}": value for key, value in settings.get("slang", {}).items()}
        self.client.initialize(root)
        self.uri, self.inserted = file.as_uri(), ""
        text = file.read_text(errors="replace")
        self.end = position_of(text, len(text))
        self.spot = position_of(text, max((found.end() for found in re.finditer(r"[;{}]\s*\n\s*(?=return\b)", text)), default=0))
        self.client.open(self.uri, text)

    def position(self, offset):
        """Without going through the text, which would take the client as long as an answer takes the server."""
        return self.spot | {"character": self.spot["character"] + offset}

    def type(self, statement):
        self.client.change(self.uri, [{"range": {"start": self.spot, "end": self.position(len(self.inserted))}, "text": statement}])
        self.inserted = statement

    def ask(self, method, offset):
        return self.client.request(f"textDocument/{method}", {"textDocument": {"uri": self.uri}, "position": self.position(offset)})

    def hover(self, index, before=""):
        self.type(f"{before}float3 probe = {index}; ")
        if "probe" not in json.dumps(self.ask("hover", len(f"{before}float3 p"))):
            raise RuntimeError("the hover does not name the variable")

    def complete(self, index):
        self.type(f"float3 probe = {index}; probe.")
        if not self.ask("completion", len(self.inserted)):
            raise RuntimeError("there are no completions")

    def complete_name(self, index):
        self.type(f"float3 probe = {index}; probe = pro")
        found = self.ask("completion", len(self.inserted))
        if not any(item["label"] == "probe" for item in (found["items"] if isinstance(found, dict) else found or ())):
            raise RuntimeError("the variable is not among the completions")

    def await_error(self, name):
        self.client.diagnostics(self.uri, lambda found: any(name in d["message"] for d in found))

    def diagnose(self, index):
        self.type(f"{MISSING}{index}; ")
        self.await_error(f"{MISSING}{index}")

    def declare(self, index):
        """Replaces a declaration at the end of the file."""
        self.client.change(self.uri, [{"range": {"start": self.end, "end": self.end | {"line": self.end["line"] + 2}},
                                       "text": f"\nstatic {MISSING}{index}_ benchmarkValue;\n"}])
        self.await_error(f"{MISSING}{index}_")


def imported_by_most(file):
    """The module beside the file that most of its neighbours import."""
    names = [name for path in file.parent.glob("*.slang") for name in re.findall(r"^import (\w+);", path.read_text(errors="replace"), re.M)]
    names = [name for name in names if f"import {name};" in file.read_text(errors="replace") and file.with_name(f"{name}.slang").exists()]
    return file.with_name(f"{statistics.mode(names)}.slang") if names else None


def measure_header_edits(session, header, rounds):
    """Each edit changes a variable's type, and so the error in the importer.

    The importer is edited too, since not every server checks it again by itself.
    """
    client = session.client
    text = header.read_text()
    client.open(header.as_uri(), text)
    session.type("float3 probe = benchmarkValue; ")
    session.await_error("benchmarkValue")

    def edit(index):
        declaration = f"\npublic struct Benchmark{index} {{}}\npublic static Benchmark{index} benchmarkValue;\n"
        client.edit(header.as_uri(), len(text), len(client.texts[header.as_uri()]), declaration)
        session.type(f"float3 probe{index} = benchmarkValue; ")
        session.await_error(f"Benchmark{index}")
    return median_of(rounds, edit)


def project_of(file, args):
    """The workspace and the settings. A file that is no case has those of a case in its project."""
    root = args.root.resolve() if args.root and file.is_relative_to(args.root.resolve()) else file.parent
    cases = [case for case in args.cases if file.is_relative_to(root / case["area"])]
    case = next((case for case in cases if root / case["file"] == file), cases[0] if cases else {})
    settings = {"slang": {"additionalSearchPaths": [str(root / path) for path in case.get("search_paths", [])],
                          "predefinedMacros": case.get("defines", [])}}
    if args.open_only:
        settings["slanglens"] = {"workspaceDiagnostics": False}
    return root / case["area"] if case else root, settings


def pause(session):
    """Waits for the work on closed files that a pause in typing starts."""
    if session.client.capabilities.get("diagnosticProvider", {}).get("workspaceDiagnostics"):
        session.client.request("workspace/diagnostic", {"previousResultIds": []})


def measure_declarations(server, file, args):
    session = Session(server, file, *project_of(file, args))
    session.declare(999)
    pause(session)
    start = processor_time(session.client.process)
    yield "edit of a declaration to diagnostics (ms)", median_of(args.rounds, session.declare)
    yield "... processor time (ms)", (processor_time(session.client.process) - start) / args.rounds
    pause(session)
    yield "peak memory (MB)", megabytes(session.client, "VmHWM")
    session.client.stop()


def measure_long_editing(server, file, args):
    """Between two pauses, a declaration and a body are edited ten times each. Every second pause finds no error."""
    session = Session(server, file, *project_of(file, args))
    for count in range(args.pauses):
        for index in range(10 * count, 10 * count + 10):
            (session.hover, session.complete_name, session.diagnose)[index % 3](index)
            session.type("")
            session.declare(index)
        if count % 2:
            session.client.change(session.uri, [{"range": {"start": session.end, "end": session.end | {"line": session.end["line"] + 2}}, "text": ""}])
        pause(session)
    yield f"peak memory over {args.pauses} pauses (MB)", megabytes(session.client, "VmHWM")
    session.client.stop()


def measure_server(server, file, args):
    root, settings = project_of(file, args)
    starts = []
    for index in range(3):
        if index:
            session.client.stop()
        start = time.perf_counter()
        session = Session(server, file, root, settings)
        session.hover(0)
        starts.append(1e3 * (time.perf_counter() - start))
    session.diagnose(999)
    yield "start to first hover (ms)", statistics.median(starts)
    yield "edit to hover (ms)", median_of(args.rounds, session.hover)
    if args.open_brace:
        yield "edit behind an unclosed brace, to hover (ms)", median_of(args.rounds, lambda index: session.hover(index, "{ "))
    yield "edit to completion of a member (ms)", median_of(args.rounds, session.complete)
    yield "edit to completion of a name (ms)", median_of(args.rounds, session.complete_name)
    yield "edit to diagnostics (ms)", median_of(args.rounds, session.diagnose)
    if header := imported_by_most(file):
        yield "edit of an import to diagnostics (ms)", measure_header_edits(session, header, args.rounds)
    time.sleep(args.settle)
    yield "peak memory (MB)", megabytes(session.client, "VmHWM")
    session.client.stop()


def measure_growth(server, file, edits):
    session = Session(server, file, file.parent, {})
    for first, last in ((0, edits // 10), (edits // 10, edits)):
        for index in range(first, last):
            (session.hover, session.complete, session.diagnose)[index % 3](index)
        yield f"memory after {last} edits (MB)", megabytes(session.client, "VmRSS")
    session.client.stop()


def measure_view(server, kernel, rounds):
    session = Session(server, kernel, None, {})
    for view in ("hlsl", "spirv-asm") if "slanglens" in session.client.capabilities.get("experimental", {}) else ():
        def refresh(index):
            session.type(f"float probe = {index}; ")
            if not session.client.request("slanglens/emit", {"textDocument": {"uri": session.uri}, "view": view})["text"]:
                raise RuntimeError("the view is empty")
        yield f"edit to {view} view (ms)", median_of(rounds, refresh)
    session.client.stop()


def compile_with(compiler, ours, theirs, cwd=None, check=True):
    subprocess.run([compiler, *(theirs if compiler.stem == "slangc" else ours)], cwd=cwd, capture_output=True, check=check)


def measure_check(compiler, cases, root, rounds):
    def check_all(_):
        for case in cases:
            flags = [f"-D{name}" for name in case.get("defines", [])] + [f"-I{path}" for path in case.get("search_paths", [])]
            compile_with(compiler, ["check", case["file"], *flags], [case["file"], "-no-codegen", *flags], root, check=False)
    yield "check, one process a file (ms)", median_of(rounds, check_all)


def measure_spirv(compiler, kernel, out, rounds):
    yield "compile to SPIR-V (ms)", median_of(rounds, lambda _: compile_with(
        compiler, ["--emit", "spirv", kernel, "-o", out], [kernel, "-target", "spirv", "-O0", "-o", out]))


def report(subject, tools, measure):
    columns = []
    for tool in tools:
        columns.append({})
        try:
            for name, value in measure(tool.resolve()):
                columns[-1][name] = value
        except (TimeoutError, ConnectionError, RuntimeError, subprocess.CalledProcessError) as error:
            print(f"{tool.name} on {subject}: {str(error)[:200]}", file=sys.stderr)
    for name in columns[0] if columns else ():
        values = [column.get(name) for column in columns]
        ratio = f"{values[1] / values[0]:.1f}" if len(values) > 1 and values[1] else ""
        print("|", " | ".join([subject, name, *("" if value is None else f"{value:.{2 if value < 10 else 1}f}" for value in values), ratio]), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for flag, text in (("server", "a language server"), ("compiler", "a compiler"), ("kernel", "a file with one entry point"),
                       ("workspace", "a file to edit; its folder, or its project under --root, is the workspace")):
        parser.add_argument(f"--{flag}", type=Path, action="append", default=[], help=text)
    parser.add_argument("--cases", type=read_cases, action="append", default=[], help="JSON lines of files or of command lines")
    parser.add_argument("--root", type=Path, help="where the cases' files are")
    parser.add_argument("--every", type=int, default=1, help="check only every Nth case")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--settle", type=float, default=3, help="seconds for background work before memory is read")
    parser.add_argument("--open-only", action="store_true", help="leave the files that are not open unchecked, as slangd does")
    parser.add_argument("--open-brace", action="store_true", help="also time edits while a brace is unclosed")
    parser.add_argument("--edits", type=int, default=0, help="also watch the first server's memory over this many edits")
    parser.add_argument("--declarations", action="store_true", help="only edit a declaration, also in each project's longest file")
    parser.add_argument("--pauses", type=int, default=0, help="only watch the first server's memory over editing with this many pauses")
    args = parser.parse_args()
    args.cases = sum(args.cases, [])

    names = [tool.name for tool in args.server or args.compiler]
    print(f"| Input | Measure | {' | '.join(names)} | Ratio |\n|---|---|{'--:|' * (len(names) + 1)}")
    longest = [args.root.resolve() / case["file"] for case in longest_cases(args.cases, args.root).values()] if args.declarations else []
    measure = measure_long_editing if args.pauses else measure_declarations if args.declarations else measure_server
    for file in (*(path.resolve() for path in args.workspace), *longest):
        report(f"{project_of(file, args)[0].name}/{file.name}", args.server[:1 if args.pauses else None], lambda server: measure(server, file, args))
    if args.edits:
        report(args.workspace[0].name, args.server[:1], lambda server: measure_growth(server, args.workspace[0].resolve(), args.edits))
    with tempfile.TemporaryDirectory() as scratch:
        for kernel in (path.resolve() for path in args.kernel):
            report(kernel.name, args.server, lambda server: measure_view(server, kernel, args.rounds))
            report(kernel.name, args.compiler, lambda compiler: measure_spirv(compiler, kernel, Path(scratch) / "out.spv", args.rounds))
        (Path(scratch) / "empty.slang").touch()
        report("an empty file", args.compiler, lambda compiler: measure_check(compiler, [{"file": "empty.slang"}], scratch, args.rounds))
    if accepted := [case for case in args.cases if case["kind"] == "accept"][::args.every]:
        report(f"{len(accepted)} project files", args.compiler, lambda compiler: measure_check(compiler, accepted, args.root, 1))


if __name__ == "__main__":
    main()
