"""The programs that take each target's output. A consumer sets `problem` on each job that it fails."""
import dataclasses
import json
import math
import os
import re
import struct
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOLS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "slanglens-dev"
WEBGPU = TOOLS / "webgpu/node_modules/webgpu"
FORMATS = {"f16": "e", "f32": "f", "f64": "d", "i8": "b", "i16": "h", "i32": "i", "i64": "q", "u8": "B", "u16": "H", "u32": "I", "u64": "Q"}


@dataclasses.dataclass
class Job:
    case: dict
    path: Path
    executable: Path
    problem: str = ""
    is_beyond: bool = False

    def call(self, *command):
        done = subprocess.run([str(word) for word in command], capture_output=True, text=True, errors="replace", timeout=300)
        lines = (done.stderr + done.stdout).splitlines()
        if done.returncode:
            self.problem = next((line for line in lines if "error" in line.lower()), f"exit status {done.returncode}")
        return not done.returncode

    def buffer_file(self, name):
        return self.path.with_suffix(f".{name}.bin")

    def write_buffers(self):
        for buffer in self.case.get("buffers", []):
            self.buffer_file(buffer["name"]).write_bytes(bytes.fromhex(buffer["hex"]).ljust(buffer["size"], b"\0"))

    def compare(self):
        for expected in self.case.get("expect", []):
            kind, values = expected["type"], expected["values"]
            got = struct.unpack_from(f"<{len(values)}{FORMATS[kind]}", self.buffer_file(expected["name"]).read_bytes())
            tolerance = {"f16": 1e-2, "f32": 2e-4, "f64": 2e-4}.get(kind)
            for index, (value, wanted) in enumerate(zip(got, values)):
                if tolerance:
                    wanted = float(wanted)
                    agrees = math.isclose(value, wanted, rel_tol=tolerance, abs_tol=tolerance / 10) or (value != value and wanted != wanted)
                else:
                    agrees = value == wanted
                if not agrees and not self.problem:
                    self.problem = f"{expected['name']}[{index}] is {value}, wanted {wanted}"


def each(consume):
    return lambda jobs, pool: list(pool.map(consume, jobs))


def run_cpp(job):
    if "expect" not in job.case:
        return job.call("g++", "-std=c++17", "-fsyntax-only", "-x", "c++", job.path)
    text = job.path.read_text()
    names = [buffer["name"] for buffer in job.case["buffers"]]
    holder = re.search(r"static_cast<(\w+)\*>\(globalParameters\)", text)
    uniforms = re.search(r"struct Uniforms \{.*\};", text)
    fields = re.search(rf"struct {holder[1]} \{{.*?\}};", text, re.S)[0] if holder else ""
    places = [(owner, name) for owner, scope in (("globals", fields), ("uniforms", uniforms[0] if uniforms else ""))
              for name in names if re.search(rf"[>*] {name};", scope)]
    main = job.path.with_suffix(".main.cpp")
    main.write_text("\n".join([
        f'#include "{job.path}"', f'#include "{HERE}/cpp_host.inc"', "int main() {",
        f"{holder[1] if holder else 'int'} globals{{}};", uniforms[0] if uniforms else "struct Uniforms {};", "Uniforms uniforms{};",
        *(f'host::File {name}_file("{job.buffer_file(name)}", {owner}.{name});' for owner, name in places),
        f"ComputeVaryingInput range{{{{0, 0, 0}}, {{{', '.join(map(str, job.case['groups']))}}}}};",
        f"{job.case['entry']}(&range, &uniforms, &globals);", "}"]))
    job.write_buffers()
    if job.call("g++", "-std=c++17", "-fuse-ld=mold", main, "-o", main.with_suffix(".out")) and job.call(main.with_suffix(".out")):
        job.compare()


def run_batch(jobs, command, **options):
    """The command prints a line for each job: empty, or what is wrong."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, errors="replace", **options)
    lines = [line[len("result:"):].strip() for line in done.stdout.splitlines() if line.startswith("result:")]
    for index, job in enumerate(jobs):
        job.problem = lines[index] if index < len(lines) else f"the consumer ended early: {done.stderr[-200:]}"


def run_wgsl(jobs, pool):
    for job in jobs:
        job.write_buffers()
    requests = [{"path": str(job.path), "entry": job.case["entry"], "groups": job.case.get("groups"),
                 "buffers": {b["name"]: str(job.buffer_file(b["name"])) for b in job.case.get("buffers", [])}} for job in jobs]
    driver = str(next((TOOLS / "lavapipe/share/vulkan/icd.d").glob("lvp*.json")))
    run_batch(jobs, ["node", HERE / "run_wgsl.mjs", WEBGPU / "index.js"], input=json.dumps(requests),
              env=os.environ | {"VK_ICD_FILENAMES": driver, "LD_LIBRARY_PATH": str(TOOLS / "lavapipe/lib")})
    for job in jobs:
        job.is_beyond = job.problem.startswith("the device lacks")
        if not job.problem:
            job.compare()


def compile_hlsl(jobs, pool):
    if not jobs:
        return
    driver = jobs[0].path.with_name("dxc.exe")
    subprocess.run(["x86_64-w64-mingw32-gcc", "-municode", HERE / "dxc_driver.c", "-o", driver], check=True)
    profiles = {"compute": "cs_6_8", "vertex": "vs_6_8", "fragment": "ps_6_8"}
    lines = "".join(f"{job.path.name} {job.case['entry']} {profiles[job.case['stage']]}\n" for job in jobs)
    run_batch(jobs, ["wine", driver, WEBGPU / "dist/win32-x64/dxcompiler.dll"], input=lines, cwd=driver.parent,
              env=os.environ | {"WINEPREFIX": str(TOOLS / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="})


CONSUMERS = {
    "cpp": each(run_cpp),
    "wgsl": run_wgsl,
    "hlsl": compile_hlsl,
    "cuda": each(lambda job: job.call("nvcc", "-x", "cu", "-ptx", job.path, "-o", job.path.with_suffix(".ptx"))),
    "metal": each(lambda job: job.call("clang-19", "-x", "clcpp", "-cl-std=clc++2021", "-cl-no-stdinc", "-fsyntax-only", "-w",
                                       f"-I{HERE}/metal", job.path)),
    "glsl": each(lambda job: job.call("glslangValidator", "--target-env", "vulkan1.3", "-S", job.case["stage"][:4],
                                      job.path, "-o", job.path.with_suffix(".spv"))),
    "slang": each(lambda job: job.call(job.executable, "check", job.path)),
}
