#!/usr/bin/env python3
"""Times `slanglens dap` as a client sees it: the first stop, and steps either way a million statements into a run.

debugger.py build/slanglens

A step includes the stack, the scopes and the locals, which an editor asks for at each stop. Each line gives the median
and the worst time on the clock, and the mean processor time of the adapter, from Linux's /proc.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path[:0] = [str(Path(__file__).parents[1] / folder) for folder in ("dap", "lsp")]
from adapter import Adapter  # noqa: E402

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
TRIPS = 200_000
LONG = f"""[Differentiable] float damp(float3 v) {{ return 0.999 * length(v); }}
[Differentiable] float orbit(float3 p)
{{
    float energy = 0;
    [MaxIters({TRIPS})] for (int i = 0; i < {TRIPS}; i++)
    {{
        p = p.yzx * 0.9 + sin(p);
        energy += damp(p);
    }}
    return energy;
}}
RWStructuredBuffer<float> output;
[shader("compute")] [numthreads(64, 1, 1)] void group(uint id : SV_DispatchThreadID) {{ output[id] = orbit(id + 1.0); }}
"""
IN_LOOP, AFTER_LOOP = 7, 10


class Session:
    def __init__(self, executable):
        self.adapter = Adapter(executable, timeout=600)
        self.request = self.adapter.request

    def used(self):
        tasks = Path(f"/proc/{self.adapter.process.pid}/task").iterdir()
        return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e6

    def peak(self):
        status = Path(f"/proc/{self.adapter.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def launch(self, launch):
        self.request("initialize", adapterID="slanglens")
        self.request("launch", stopOnEntry=True, **launch)
        self.go("configurationDone")

    def go(self, command):
        self.request(command, threadId=getattr(self, "thread", 1))
        self.thread = self.adapter.event("stopped")["threadId"]
        self.frame = self.request("stackTrace", threadId=self.thread)["stackFrames"][0]["id"]
        scope = self.request("scopes", frameId=self.frame)["scopes"][0]
        self.request("variables", variablesReference=scope["variablesReference"])

    def time(self, title, work, count=1):
        times, before = [], self.used()
        for index in range(count):
            start = time.perf_counter()
            work(index)
            times.append((time.perf_counter() - start) * 1000)
        report(title, times, (self.used() - before) / count)


def report(title, times, used):
    print(f"{title:58} {statistics.median(times):8.1f} ms, worst {max(times):8.1f}, processor {used:8.1f}", flush=True)


def first_stop(executable, title, launch):
    times, used = [], []
    for _ in range(7):
        start = time.perf_counter()
        session = Session(executable)
        session.launch(launch)
        times.append((time.perf_counter() - start) * 1000)
        used.append(session.used())
        session.adapter.stop()
    report(f"first stop, from the process's start: {title}", times, statistics.mean(used))


def long_run(executable, title, launch):
    session = Session(executable)
    session.launch(launch)

    def break_at(**breakpoint):
        session.request("setBreakpoints", source={"path": launch["program"]}, breakpoints=[breakpoint])

    break_at(line=AFTER_LOOP)
    session.time(f"{title}: run {5 * TRIPS:,} statements", lambda _: session.go("continue"))
    session.time(f"{title}: step back", lambda _: session.go("stepBack"), 200)
    session.time(f"{title}: step over", lambda _: session.go("next"), 200)
    if launch.get("grad"):
        session.time(f"{title}: step over, in the backward sweep", lambda _: session.go("next"), 200)
        session.time(f"{title}: step back, in the backward sweep", lambda _: session.go("stepBack"), 200)
    session.time(f"{title}: a new watch",
                 lambda n: session.request("evaluate", expression=f"length(p) + {n}", frameId=session.frame), 20)
    break_at(line=IN_LOOP, hitCondition=str(TRIPS // 2))
    session.time(f"{title}: reverse continue, half way", lambda _: session.go("reverseContinue"))
    break_at(line=IN_LOOP, condition=f"i == {TRIPS // 2 + 999}")
    session.time(f"{title}: a condition, on 1,000 trips", lambda _: session.go("continue"))
    print(f"{title}: {session.peak():.0f} MB at most")
    session.adapter.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("slanglens")
    executable = parser.parse_args().slanglens
    with tempfile.TemporaryDirectory() as folder:
        long = Path(folder) / "long.slang"
        long.write_text(LONG)
        call = {"program": str(long), "expression": "orbit(float3(1, 2, 3))"}
        first_stop(executable, "a gradient", call | {"grad": True})
        first_stop(executable, "material.slang", {"program": str(EXAMPLES / "material.slang"), "thread": [0, 0, 0]})
        first_stop(executable, "spheres.slang", {"program": str(EXAMPLES / "spheres.slang"), "pixel": [256, 256]})
        long_run(executable, "a call", call)
        long_run(executable, "its gradient", call | {"grad": True})
        long_run(executable, "64 threads", {"program": str(long), "entry": "group"})


if __name__ == "__main__":
    main()
