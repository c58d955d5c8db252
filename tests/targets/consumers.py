"""The programs that take each target's output. A consumer sets `problem` on each job that it fails."""
import json
import os
import subprocess

import native
from job import HERE, TOOLS

WEBGPU = TOOLS / "webgpu/node_modules/webgpu"


def each(consume):
    return lambda jobs, pool: list(pool.map(consume, jobs))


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
    "cpp": native.run_cpp,
    "wgsl": run_wgsl,
    "hlsl": compile_hlsl,
    "cuda": each(native.compile_cuda),
    "cuda-run": native.run_cuda,
    "metal": each(native.lint_metal),
    "glsl": each(lambda job: job.call("glslangValidator", "--target-env", "vulkan1.3", "-S", job.case["stage"][:4],
                                      job.path, "-o", job.path.with_suffix(".spv"))),
    "slang": each(lambda job: job.call(job.executable, "check", job.path)),
}
