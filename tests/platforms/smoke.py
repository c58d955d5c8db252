#!/usr/bin/env python3
"""Gives an installed slanglens a first use, far from the checkout: check, --emit, gradcheck, eval and the server.

smoke.py [WRAPPER...] EXECUTABLE
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lsp"))
from client import Client  # noqa: E402

SHADER = """RWStructuredBuffer<float> result;
[Differentiable] float falloff(float d) { return 1 / (1 + d * d); }
[shader("compute")] [numthreads(1, 1, 1)]
void main() { var d = diffPair(result[0]); bwd_diff(falloff)(d, 1); result[0] = d.d; }
"""
WRONG_RULE = """float twice(float x) { return 2 * x; }
[ForwardDerivativeOf(twice)]
DifferentialPair<float> rule(DifferentialPair<float> x) { return diffPair(2 * x.p, 3 * x.d); }
"""


def expect(holds, what):
    if not holds:
        raise AssertionError(what)


def try_out(command, env=None):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for file, text in {"good": SHADER, "typo": SHADER.replace("d * d", "d * e"), "rule": WRONG_RULE}.items():
            (folder / f"{file}.slang").write_text(text)

        def run(*words, status=0):
            done = subprocess.run(
                [*command, *words], cwd=folder, env=env, capture_output=True, timeout=300, check=False
            )
            expect(done.returncode == status, f"{words}: status {done.returncode}: {done.stderr.decode()}")
            return done.stdout

        expect(json.loads(run("check", "good.slang", "--target", "spirv", "--format", "json")) == [], "a false error")
        found = json.loads(run("check", "typo.slang", "--format", "json", status=1))
        expect([(each["file"], each["line"], each["code"]) for each in found] == [("typo.slang", 2, "E30015")], found)
        expect(b"numthreads(1, 1, 1)" in run("--emit", "hlsl", "good.slang"), "no HLSL")
        expect(run("--emit", "spirv", "good.slang").startswith(b"\x03\x02\x23\x07"), "no SPIR-V")
        run("gradcheck", "good.slang")
        expect(b"L6101" in run("gradcheck", "rule.slang", status=1), "a wrong rule is not found")
        values = json.loads(run("eval", "good.slang", "falloff(1)", "--grad", "--format", "json"))
        expect(values == {"value": 0.5, "gradients": {"d": -0.5}}, values)

        client = Client([*command, "serve", "--stdio"], env, timeout=300, cwd=folder)
        client.initialize(folder)
        uri = (folder / "good.slang").as_uri()
        client.open(uri, SHADER.replace("d * d", "d * e"))
        expect([each["code"] for each in client.diagnostics(uri, bool)] == ["E30015"], "no diagnostic")
        hover = client.request("textDocument/hover", client.at(uri, SHADER.index("falloff")))
        expect("DifferentialPair<float>" in hover["contents"]["value"], hover)
        client.stop()


if __name__ == "__main__":
    try_out([*sys.argv[1:-1], os.path.abspath(sys.argv[-1])])
    print("It works")
