"""The programs that draw a scene on lavapipe: our own for Vulkan, and Dawn for WebGPU."""

import hashlib
import json
import os
import select
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from scene import Scene, decode

HERE = Path(__file__).resolve().parent
TOOLS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "slanglens-dev"
LAVAPIPE = TOOLS / "lavapipe"
GLSLANG_STAGES = {"vertex": "vert", "hull": "tesc", "domain": "tese", "geometry": "geom", "fragment": "frag"}
GLSLANG_STAGES |= {"compute": "comp", "amplification": "task", "mesh": "mesh", "raygeneration": "rgen", "miss": "rmiss"}
GLSLANG_STAGES |= {"closesthit": "rchit", "anyhit": "rahit", "intersection": "rint", "callable": "rcall"}


class Failure(Exception):
    """A compiler, a validator or a host refused, crashed or hung."""


class Hang(Failure):
    pass


class Lacking(Exception):
    """The device cannot draw the scene."""


def call(*command: object, folder: Path | None = None, patience_s: int | None = None) -> str:
    words = [*map(str, command)]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, errors="replace", timeout=patience_s)
    if done.returncode:
        lines = (done.stderr + done.stdout).splitlines()
        raise Failure(next((line for line in lines if "error" in line.lower()), f"exit status {done.returncode}")[:300])
    return done.stderr


def lavapipe_environment() -> dict[str, str]:
    settings = {
        "VK_ICD_FILENAMES": str(next((LAVAPIPE / "share/vulkan/icd.d").glob("lvp*.json"))),
        "LD_LIBRARY_PATH": str(LAVAPIPE / "lib"),
        # With one thread, fragments write to buffers in the same order each time.
        "LP_NUM_THREADS": "1",
        # A shader runs on a few pixels, so the driver's optimizer would cost more than it saves. The other two
        # switch off approximations of the level of detail.
        "GALLIVM_PERF": "nopt,no_rho_approx,no_quad_lod",
        "MESA_SHADER_CACHE_DIR": str(TOOLS / "draw"),
    }
    return settings | dict(os.environ)


def use_lavapipe() -> None:
    os.environ.update(lavapipe_environment())


def validate(module: Path) -> None:
    call(TOOLS / "validators/bin/spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", module)


def compile_glsl(text: str, stage: str) -> Path:
    """The module is kept in the user's cache folder, since glslang is slow to start."""
    glslang = TOOLS / "validators/bin/glslang"
    name = hashlib.sha256(f"{glslang.stat().st_mtime} {stage} {text}".encode()).hexdigest()
    module = TOOLS / "draw" / f"{name}.spv"
    if not module.exists():
        module.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=module.parent) as scratch:
            source, made = Path(scratch) / f"shader.{GLSLANG_STAGES[stage]}", Path(scratch) / "made.spv"
            source.write_text(text)
            call(glslang, "--quiet", "--target-env", "vulkan1.3", source, "-o", made)
            made.rename(module)
    return module


class Host:
    """A process that answers each line with a line. After a crash or a hang it starts again."""

    def __init__(self, command: Sequence[object], patience_s: int = 300) -> None:
        self.command = [*map(str, command)]
        self.patience_s = patience_s
        self.process: subprocess.Popen | None = None

    def start(self) -> subprocess.Popen:
        pipe = subprocess.PIPE
        return subprocess.Popen(self.command, stdin=pipe, stdout=pipe, text=True, env=lavapipe_environment())

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
        self.process = None

    def draw(self, scene: Scene) -> list[list[tuple]]:
        """The texels of each target, and then of each resource that may be written."""
        self.process = self.process or self.start()
        request = json.dumps(scene, default=lambda part: part.hex() if isinstance(part, bytes) else vars(part))
        print(request, file=self.process.stdin, flush=True)
        is_ready = select.select([self.process.stdout], [], [], self.patience_s)[0]
        line = self.process.stdout.readline() if is_ready else ""
        if not line:
            self.close()
            raise Failure("the host crashed") if is_ready else Hang(f"the host gave no answer in {self.patience_s} s")
        answer = json.loads(line)
        if "lacks" in answer:
            raise Lacking(f"the device lacks {answer['lacks']}")
        if "error" in answer:
            raise Failure(answer["error"])
        pairs = zip(scene.output_formats(), answer["outputs"], strict=True)
        return [decode(format, bytes.fromhex(text)) for format, text in pairs]


def vulkan_command() -> list[Path]:
    """Builds the host when its source has changed."""
    sources = b"".join(path.read_bytes() for path in sorted((HERE / "vulkan").iterdir()))
    program = TOOLS / "draw" / f"vulkan-{hashlib.sha256(sources).hexdigest()[:16]}"
    if not program.exists():
        program.parent.mkdir(exist_ok=True)
        made = program.with_suffix(f".{os.getpid()}")
        call("g++", "-std=c++20", HERE / "vulkan/main.cpp", "-lvulkan", "-o", made)
        made.rename(program)
    return [program]


def webgpu_command() -> list[object]:
    return ["node", HERE / "webgpu.mjs", TOOLS / "webgpu/node_modules/webgpu/index.js"]
