"""The consumers of C++, CUDA and Metal."""
import json
import os
import re
import subprocess
import sys

from job import HERE

CXX = ["g++", "-std=c++17", "-O0", "-fPIC", "-pipe"]
# OptiX's headers are NVIDIA's to give out, so programs that need them are tried only where this names their folder.
OPTIX = os.environ.get("OPTIX_INCLUDE")


def launch(jobs, target):
    """Runs each job's binary through `launch.py`, which binds its buffers where the reflection view says."""
    jobs = [job for job in jobs if not job.problem and "expect" in job.case]
    requests = []
    for job in jobs:
        job.write_buffers()
        requests.append({"binary": str(job.path.with_suffix(".bin")), "groups": job.case["groups"],
                         "buffers": {buffer["name"]: str(job.buffer_file(buffer["name"])) for buffer in job.case["buffers"]},
                         "by_rows": job.case.get("matrix_layout") == "row",
                         "layout": json.loads(job.view("reflection", "--target", target).stdout),
                         "given_layout": json.loads(job.view("reflection", "--target", "spirv").stdout or "null")})
    while jobs:
        done = subprocess.run([sys.executable, "-B", HERE / "launch.py", target], input=json.dumps(requests),
                              capture_output=True, text=True, errors="replace")
        finished = done.stdout.count("\0")
        for job in jobs[:finished]:
            job.compare()
        # A fault ends the process, and the rest get a new one.
        for job in jobs[finished:finished + 1]:
            job.problem = f"the run ended with status {done.returncode}: {done.stderr.strip().rpartition(chr(10))[2]}"
        jobs, requests = jobs[finished + 1:], requests[finished + 1:]


def run_host(job, *compiler, runs=True):
    """A host program of its own includes the output, and checks its results."""
    binary = job.path.with_suffix(".bin")
    if job.call(*compiler, "-include", job.path, job.case["host"], "-o", binary) and runs:
        job.call(binary)


def run_cpp(jobs, pool):
    if not jobs:
        return
    # Most of g++'s time would go to the two headers that every output starts with.
    header = jobs[0].path.with_name("start.h")
    header.write_text("#include <math.h>\n#include <stdint.h>\n")
    subprocess.run([*CXX, header], check=True)

    def build(job):
        if "host" in job.case:
            return run_host(job, "g++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-Wno-unused-parameter", "-pthread")
        start = ["-include", header] if job.path.read_text().startswith(header.read_text()) else []
        job.call(*CXX, *start, "-shared", "-fuse-ld=mold", "-Wl,-z,defs", job.path, "-o", job.path.with_suffix(".bin"))

    list(pool.map(build, jobs))
    launch(jobs, "cpp")


def nvcc(job, has_gpu):
    command = ["nvcc", "-std=c++17", *(["-I", OPTIX] if OPTIX else []), *(["-arch=native"] if has_gpu else [])]
    if "<optix.h>" in job.path.read_text() and not OPTIX:
        job.problem, job.is_beyond = "OPTIX_INCLUDE is not set", True
    elif "host" in job.case and "<optix.h>" in job.path.read_text():
        # OptiX compiles PTX itself, so the host is a program apart.
        module, binary = job.path.with_suffix(".ptx"), job.path.with_suffix(".bin")
        if job.call(*command, "-x", "cu", "-ptx", "-rdc=true", job.path, "-o", module) and has_gpu:
            job.call(*command, job.case["host"], "-ldl", "-o", binary) and job.call(binary, module)
    elif "host" in job.case:
        run_host(job, *command, runs=has_gpu)
    else:
        form = "-ptx" if "<optix.h>" in job.path.read_text() else "-cubin"
        job.call(*command, "-x", "cu", form, job.path, "-o", job.path.with_suffix(".bin"))


def compile_cuda(job):
    nvcc(job, False)


def run_cuda(jobs, pool):
    list(pool.map(lambda job: nvcc(job, True), jobs))
    launch(jobs, "cuda")


def build_torch(job):
    """The host builds the extension and tests it, on a GPU where there is one."""
    job.call(os.environ.get("TORCH_PYTHON", "/usr/bin/python3"), "-B", job.case["host"], job.path)


def lint_metal(job):
    """Clang reads it as C++ for OpenCL, which spells a kernel and a constant that the host sets in other ways."""
    text = job.path.read_text()
    text = re.sub(r"\[\[(kernel|mesh|object)\]\]", "__kernel", text)
    text = re.sub(r"^(?=.*\[\[function_constant)", "extern ", text, flags=re.M)
    text = re.sub(r"\bpacked_(\w+\d\()", r"\1", text)
    source = job.path.with_suffix(".clcpp")
    source.write_text(text)
    job.call("clang-19", "-cl-std=clc++2021", "-cl-no-stdinc", "-fsyntax-only", "-w", f"-I{HERE}/metal", source)
