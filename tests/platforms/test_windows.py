"""What only Windows has, under Wine. `tests/platforms/run` sets the environment.

WINDOWS_EXE names slanglens.exe. Or it names node.exe, and WINDOWS_SCRIPT the WebAssembly build.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from urllib.parse import quote

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lsp"))
from client import Client  # noqa: E402

WINE = Path(__file__).resolve().parent / "wine"
EXE = Path(os.environ["WINDOWS_EXE"]).resolve()
SCRIPT = os.environ.get("WINDOWS_SCRIPT")
COMMAND = [WINE, EXE, *([f"Z:{WINE.parent}/relay.cjs", f"Z:{SCRIPT}"] if SCRIPT else [])]
PREFIX = Path(os.environ["WINEPREFIX"])
LIBRARY = "public float half_of(float x) { return x / 2; }\n"
USER = "import library;\nfloat f() { return half_of(1) + missing; }\n"
UNTIDY, TIDY = "float f( ){return 1;}\n", "float f() { return 1; }\n"


class Windows(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="Work ", dir=PREFIX / "drive_c")))
        self.folder = f"C:\\{self.root.name}"

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode())

    def run_it(self, *words, status=0, env=None, **options):
        done = subprocess.run(
            [*COMMAND, *words],
            cwd=self.root,
            env=os.environ | (env or {}),
            capture_output=True,
            timeout=120,
            check=False,
            **options,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def errors(self, *words, **options):
        found = json.loads(self.run_it("check", "--format", "json", *words, status=1, **options))
        return [(each["file"], each["code"]) for each in found]

    def holder(self, *words):
        process = subprocess.Popen(
            [WINE, os.environ["WINDOWS_HOLDER"], *words],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
        )
        self.enterContext(process)
        self.assertEqual(process.stderr.readline(), b"ready\n")
        return process

    def test_every_spelling_of_a_path_is_one_file(self):
        self.write({"Shaders/Main.slang": USER, "Lib/library.slang": LIBRARY})
        spellings = [
            "Shaders\\Main.slang",
            "shaders/MAIN.slang",
            ".\\Lib\\..\\Shaders\\Main.slang",
            f"{self.folder}\\Shaders\\Main.slang",
            f"{self.folder.lower()}\\shaders\\main.slang",
            f"\\{self.root.name}\\Shaders\\Main.slang",
            "C:Shaders\\Main.slang",
            f"\\\\?\\{self.folder}\\Shaders\\Main.slang",
            "SHADERS\\",
        ]
        for words in [*([each] for each in spellings), spellings]:
            self.assertEqual(
                self.errors(*words, "-I", f"{self.folder}\\lib"), [("Shaders/Main.slang", "E30015")], words
            )

    def test_a_header_in_two_cases_is_included_once(self):
        self.write(
            {
                "Parts/Once.slangh": "#pragma once\nstatic int a = 1;\n",
                "main.slang": '#include "Parts\\Once.slangh"\n#include "parts/once.SLANGH"\nint f() { return a; }\n',
            }
        )
        self.run_it("check", "main.slang")

    def test_patterns_take_any_case(self):
        self.write({"Passes/a.slang": "#ifdef DEPTH\nMissing m;\n#endif\n", "Old/b.slang": "Missing m;"})
        overrides = [{"files": ["passes/**"], "slang.predefinedMacros": ["DEPTH"]}]
        self.write({"slangdconfig.json": json.dumps({"slanglens.overrides": overrides})})
        self.assertEqual(self.errors(".", "--exclude", "OLD"), [("Passes/a.slang", "E30015")])
        self.assertEqual(self.errors("old\\*.SLANG"), [("Old/b.slang", "E30015")])

    def test_the_workspace_is_searched_in_any_case(self):
        self.write(
            {
                "main.slang": 'import library;\nstatic float a = half_of(1);\n#include "inc/part.slangh"\n',
                "lib/Library.slang": LIBRARY,
                "far/Inc/Part.slangh": "static float b = a + missing;\n",
            }
        )
        self.assertEqual(self.errors("."), [("far/Inc/Part.slangh", "E30015")])

    def test_settings_may_have_backslashes_and_drives(self):
        self.write({"main.slang": USER, "a/b/library.slang": LIBRARY})
        for path in ("a\\b", "${workspaceFolder}\\a\\b", f"{self.folder.lower()}\\a\\b"):
            self.write(
                {
                    "slangdconfig.json": json.dumps(
                        {"slang.additionalSearchPaths": [path], "slang.searchInAllWorkspaceDirectories": False}
                    )
                }
            )
            self.assertEqual(self.errors("main.slang"), [("main.slang", "E30015")], path)

    def test_long_paths_and_names_beyond_ascii(self):
        deep = "/".join(["тени 影 🌒 " + "x" * 60] * 5)
        self.write({f"{deep}/été.slang": USER, f"{deep}/library.slang": LIBRARY, f"{deep}/untidy.slang": UNTIDY})
        self.assertEqual(self.errors("."), [(f"{deep}/été.slang", "E30015")])
        self.run_it("format", f"{deep}/untidy.slang")
        self.assertEqual((self.root / deep / "untidy.slang").read_text(), TIDY)
        self.run_it("--emit", "hlsl", f"{deep}/library.slang", "--function", "half_of", "-o", f"{deep}/結果.hlsl")
        self.assertIn("half_of", (self.root / deep / "結果.hlsl").read_text())

    def serve(self, root_uri, **options):
        client = Client([*COMMAND, *options.pop("flags", [])], **options)
        self.addCleanup(client.stop)
        client.initialize(self.root, rootUri=root_uri, workspaceFolders=[{"uri": root_uri, "name": "work"}])
        return client

    def expect_a_session(self, client, root_uri):
        uri = f"{root_uri}/main.slang"
        client.open(uri, USER)
        self.assertEqual([each["code"] for each in client.diagnostics(uri, bool)], ["E30015"])
        found = client.request("textDocument/definition", client.at(uri, USER.index("half_of")))
        self.assertEqual(
            [each["uri"].lower().replace("%3a", ":") for each in found],
            [f"{root_uri}/library.slang".lower().replace("%3a", ":")],
        )

    def test_a_network_share(self):
        self.write({"main.slang": USER, "library.slang": LIBRARY})
        server = PREFIX / "dosdevices/unc/slanglens-test"
        server.mkdir(parents=True)
        self.addCleanup(shutil.rmtree, server)
        (server / "share").symlink_to(self.root)
        [(file, code)] = self.errors("\\\\slanglens-test\\share\\main.slang")
        self.assertEqual((Path(file).name, code), ("main.slang", "E30015"))
        self.expect_a_session(self.serve("file://slanglens-test/share"), "file://slanglens-test/share")

    def test_each_form_of_a_drive_in_a_uri(self):
        self.write({"main.slang": "", "library.slang": LIBRARY})
        for drive in ("c%3A", "C:", "c:"):
            root_uri = f"file:///{drive}/{quote(self.root.name)}"
            self.expect_a_session(self.serve(root_uri), root_uri)

    def test_an_unsaved_buffer_counts_in_any_case(self):
        self.write({"main.slang": "", "Library.slang": ""})
        root_uri = f"file:///c%3A/{quote(self.root.name.upper())}"
        client = self.serve(root_uri)
        client.open(f"{root_uri}/LIBRARY.slang", LIBRARY)
        self.expect_a_session(client, root_uri)

    @unittest.skipIf(SCRIPT, "WebAssembly serves only on standard streams")
    def test_a_named_pipe(self):
        self.write({"main.slang": "", "library.slang": LIBRARY})
        name = f"\\\\.\\pipe\\slanglens-{os.getpid()}"
        holder = self.holder("pipe", name)
        stream = BothEnds(holder)
        root_uri = f"file:///c%3A/{quote(self.root.name)}"
        self.expect_a_session(self.serve(root_uri, flags=[f"--pipe={name}"], connect=lambda _: stream), root_uri)

    def test_the_streams_carry_bytes_unchanged(self):
        self.write({"main.slang": 'RWStructuredBuffer<uint> r; [shader("compute")] void main() { r[0] = 0x0a0d1a0a; }'})
        self.run_it("--emit", "spirv", "main.slang", "-o", "main.spv")
        self.assertIn(b"\n\x1a\r\n", (self.root / "main.spv").read_bytes())
        self.assertEqual(self.run_it("--emit", "spirv", "main.slang"), (self.root / "main.spv").read_bytes())
        self.run_it("--emit", "spirv", "main.slang", "-o", "NUL")

    def test_a_file_that_is_open_is_replaced(self):
        self.write({"main.slang": UNTIDY + "\n" * 9})
        self.holder("hold", f"{self.folder}\\main.slang")
        # Node refuses to, and the file stays whole.
        self.run_it("format", "main.slang", status=2 if SCRIPT else 0)
        self.assertEqual((self.root / "main.slang").read_text().rstrip(), (UNTIDY if SCRIPT else TIDY).rstrip())
        self.assertEqual([path.name for path in self.root.iterdir()], ["main.slang"])

    def test_a_python_environment(self):
        self.write(
            {
                "src/main.slang": "import slangpy;\n" + USER.split("\n")[1],
                "énv/Lib/site-packages/slangpy/slang/slangpy.slang": LIBRARY,
            }
        )
        self.assertEqual(
            self.errors("src\\main.slang", env={"VIRTUAL_ENV": f"{self.folder}\\énv"}), [("src/main.slang", "E30015")]
        )


class BothEnds:
    """A process's output and input, as one stream."""

    def __init__(self, process):
        self.readline, self.write, self.flush = process.stdout.readline, process.stdin.write, process.stdin.flush
        self.close, self.output = process.stdin.close, process.stdout

    def read(self, count):
        data = b""
        while len(data) < count and (more := self.output.read(count - len(data))):
            data += more
        return data
