"""The consumers of SPIR-V, GLSL, HLSL and WGSL."""
import json
import os
import subprocess

from job import HERE, TOOLS

WEBGPU = TOOLS / "webgpu/node_modules/webgpu"
VALIDATORS = TOOLS / "validators/bin"
GLSLANG_STAGES = {"vertex": "vert", "fragment": "frag", "compute": "comp", "geometry": "geom", "hull": "tesc", "domain": "tese",
                  "mesh": "mesh", "amplification": "task", "raygeneration": "rgen", "closesthit": "rchit", "anyhit": "rahit",
                  "miss": "rmiss", "intersection": "rint", "callable": "rcall"}
# The ray-tracing stages are compiled as libraries.
DXC_PROFILES = {"compute": "cs", "vertex": "vs", "fragment": "ps", "geometry": "gs", "hull": "hs", "domain": "ds", "mesh": "ms",
                "amplification": "as"}


def text_of(job):
    if job.path.suffix != ".spirv":
        return job.path.read_text()
    return subprocess.run([VALIDATORS / "spirv-dis", job.path], capture_output=True, text=True, check=True).stdout


def validate_spirv(job, module=None):
    job.call(VALIDATORS / "spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", module or job.path)


def compile_glsl(job):
    module = job.path.with_suffix(".spv")
    if job.call(VALIDATORS / "glslangValidator", "--quiet", "--target-env", "vulkan1.3", "-S", GLSLANG_STAGES[job.case["stage"]],
                job.path, "-o", module):
        validate_spirv(job, module)


def run_batch(jobs, command, request, **options):
    """The command reads a line for each job, and prints one: empty, or what is wrong. After a crash or a hang it starts again."""
    while jobs:
        done = subprocess.run(["timeout", str(60 + 2 * len(jobs)), *map(str, command)],
                              input="".join(request(job) + "\n" for job in jobs),
                              capture_output=True, text=True, errors="replace", **options)
        lines = [line[len("result:"):].strip() for line in done.stdout.splitlines() if line.startswith("result:")]
        lines.append(f"the consumer ended early: {done.stderr[-200:]}")
        for job, line in zip(jobs, lines):
            job.problem = line
        jobs = jobs[len(lines):]


def wgsl_request(job):
    job.write_buffers()
    return json.dumps({"path": str(job.path), "groups": job.case.get("groups"),
                       "buffers": {buffer["name"]: str(job.buffer_file(buffer["name"])) for buffer in job.case.get("buffers", [])}})


def run_wgsl(jobs, pool):
    driver = str(next((TOOLS / "lavapipe/share/vulkan/icd.d").glob("lvp*.json")))
    run_batch(jobs, ["node", HERE / "run_wgsl.mjs", WEBGPU / "index.js"], wgsl_request,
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
    run_batch(jobs, ["wine", driver, WEBGPU / "dist/win32-x64/dxcompiler.dll"],
              lambda job: f"{job.path.name} {job.case['entry']} {DXC_PROFILES.get(job.case['stage'], 'lib')}_6_9", cwd=driver.parent,
              env=os.environ | {"WINEPREFIX": str(TOOLS / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="})
