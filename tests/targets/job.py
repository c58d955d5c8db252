"""One program on its way through one consumer."""
import dataclasses
import math
import os
import struct
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOLS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "slanglens-dev"
FORMATS = {"f16": "e", "f32": "f", "f64": "d", "i8": "b", "i16": "h", "i32": "i", "i64": "q", "u8": "B", "u16": "H", "u32": "I", "u64": "Q"}


@dataclasses.dataclass
class Job:
    case: dict
    path: Path
    executable: Path
    problem: str = ""
    is_beyond: bool = False

    def call(self, *command):
        done = subprocess.run([str(word) for word in command], capture_output=True, text=True, errors="replace", timeout=900)
        lines = (done.stderr + done.stdout).splitlines()
        if done.returncode:
            self.problem = next((line for line in lines if "error" in line.lower()), f"exit status {done.returncode}")
        return not done.returncode

    def view(self, *selection):
        """Runs `slanglens --emit` with the case's flags."""
        case = self.case
        flags = [f"-D{define}" for define in case.get("defines", [])] + [f"-I{p}" for p in case.get("search_paths", [])]
        flags += [f"--conformance={item}" for item in case.get("conformances", [])]
        flags += [f"--{key.replace('_', '-')}={case[key]}" for key in ("std", "matrix_layout") if key in case]
        if "entry" in case and selection[0] != "bwd":
            flags += ["--entry", case["entry"], "--stage", case["stage"]]
        return subprocess.run([self.executable, "--emit", *selection, *flags, case["file"]], capture_output=True, text=True, timeout=300)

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
