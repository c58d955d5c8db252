"""The programs that take each target's output. A consumer sets `problem` on each job that it fails."""
import graphics
import native


def each(consume):
    return lambda jobs, pool: list(pool.map(consume, jobs))


CONSUMERS = {
    "spirv": each(graphics.validate_spirv),
    "glsl": each(graphics.compile_glsl),
    "hlsl": graphics.compile_hlsl,
    "wgsl": graphics.run_wgsl,
    "cpp": native.run_cpp,
    "cuda": each(native.compile_cuda),
    "cuda-run": native.run_cuda,
    "torch": each(native.build_torch),
    "metal": each(native.lint_metal),
    "slang": each(lambda job: job.call(job.executable, "check", job.path)),
}
