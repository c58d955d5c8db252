"""Files as people save them give the clean file's result."""
import json

from fixture import Fixture

PROGRAM = """#include "größe 漢.slangh"
import 模块.lib;
#define TWICE(x) \\
    (2 * (x))
/// Café au lait.
RWStructuredBuffer<float> result;
[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    /* é */ result[0] = TWICE(SIZE) + one();
#ifdef BREAK
    /* é */ result[0] = nothing;
#endif
}
// the end
""".replace("模块.lib", '"模块/lib.slang"')
FILES = {"main.slang": PROGRAM, "größe 漢.slangh": "// é\n#define SIZE 3\n", "模块/lib.slang": "float one() { return 1; }\n",
         "slangdconfig.json": '{\n    // é\n    "slang.predefinedMacros": ["BREAK", /* é */],\n}\n'}
# Each makes the bytes of a text, and gives the column of the error.
WAYS = {
    "clean": (str.encode, 25),
    "a byte order mark": (lambda text: text.encode("utf-8-sig"), 25),
    "CRLF": (lambda text: text.replace("\n", "\r\n").encode(), 25),
    "CR": (lambda text: text.replace("\n", "\r").encode(), 25),
    "no final newline": (lambda text: text.rstrip().encode(), 25),
    "tabs": (lambda text: text.replace("    ", "\t").encode(), 22),
    "other scripts": (lambda text: text.replace("é", "😀").replace("the end", "שלום\u2028").encode(), 25),
    "Latin-1 in comments": (lambda text: text.encode().replace("é".encode(), b"\xe9"), 25),
}


class OrdinaryFiles(Fixture):
    def save(self, encode):
        self.write(FILES)
        for name, text in FILES.items():
            (self.root / name).write_bytes(encode(text))

    def test_commands(self):
        for way, (encode, column) in WAYS.items():
            with self.subTest(way):
                self.save(encode)
                found = json.loads(self.run_command("check", "--format", "json", status=1).stdout)
                self.assertEqual([(d["file"], d["line"], d["column"], d["code"]) for d in found],
                                 [("main.slang", 11, column, "E30015")])
                self.run_command("format", "模块", "größe 漢.slangh", "--check")
                (self.root / "slangdconfig.json").unlink()
                self.assertEqual(self.run_command("run", "main.slang", "--buffer", "result=0").stdout, "result: 7.0\n")

    def test_the_server_on_closed_files(self):
        for way, (encode, column) in WAYS.items():
            with self.subTest(way):
                self.save(encode)
                self.serve({}, opened=None)
                [error] = self.expect_codes(["E30015"])
                self.assertEqual(error["range"]["start"], {"line": 10, "character": column - (way != "other scripts")})
                hover = self.ask_file("hover", position={"line": 5, "character": 28})
                self.assertIn("au lait", hover["contents"]["value"])

    def test_the_server_on_open_files(self):
        for way, (encode, column) in WAYS.items():
            with self.subTest(way):
                self.save(encode)
                self.serve({}, opened=None)
                self.client.open(self.uri(), encode(PROGRAM).decode(errors="replace"))
                [error] = self.client.request("textDocument/diagnostic", {"textDocument": {"uri": self.uri()}})["items"]
                self.assertEqual(error["range"]["start"], {"line": 10, "character": column - (way != "other scripts")})
                self.client.change(self.uri(), [{"range": error["range"], "text": "1"}])
                self.expect_clean()

    def test_a_mark_takes_no_column(self):
        (self.root / "main.slang").write_bytes("Missing m;".encode("utf-8-sig"))
        self.assertIn("main.slang:1:1: ", self.run_command("check", status=1).stdout)

    def failing_files(self, *paths):
        found = json.loads(self.run_command("check", "--format", "json", *paths, status=1).stdout)
        return [each["file"] for each in found]

    def test_an_extension_in_capitals(self):
        self.write({"a.slang": "", "B.SLANG": "Missing  m;"})
        self.assertEqual(self.failing_files(), ["B.SLANG"])
        self.run_command("format", "B.SLANG")
        self.assertEqual((self.root / "B.SLANG").read_text().strip(), "Missing m;")

    def test_wildcards_that_the_shell_has_left(self):
        self.write(dict.fromkeys(["a.slang", "b.slang", "c.hlsl", "notes.txt", "sub/d.slang", "sub/in/e.slang"], "No m;"))
        self.assertEqual(self.failing_files("*.slang"), ["a.slang", "b.slang"])
        self.assertEqual(self.failing_files("?.hlsl", "s*/*.slang"), ["c.hlsl", "sub/d.slang"])
        self.assertEqual(self.failing_files("sub/**/*.slang"), ["sub/d.slang", "sub/in/e.slang"])
        self.assertEqual(len(self.failing_files("*")), 4)
        self.assertIn("no such file", self.run_command("check", "x*.slang", status=2).stderr)
        self.assertIn("name one file", self.run_command("--emit", "hlsl", "*.slang", status=2).stderr)

    def test_single_backslashes_in_the_settings(self):
        for path in (r".\tools", r"C:\users", r"C:\Shaders"):
            self.write({"main.slang": "", "slangdconfig.json": f'{{"slang.additionalSearchPaths": ["{path}"]}}'})
            done = self.run_command("check", "--warnings-as-errors", status=int(path != r".\tools"))
            self.assertIn("for each '\\' of a path", done.stdout, path)

    def test_a_nan_prints_alike_on_every_processor(self):
        self.write(
            'RWStructuredBuffer<float> b; [shader("compute")] [numthreads(1, 1, 1)]\n'
            "void main() { b[0] = b[0] / b[1]; b[1] = -b[0]; }"
        )
        self.assertEqual(self.run_command("run", "main.slang", "--buffer", "b=0,0").stdout.split()[1:], ["nan", "nan"])

    def test_a_name_that_is_not_utf8(self):
        self.write({"caf\udce9/a.slang": "Missing m;"})
        [error] = json.loads(self.run_command("check", "--format", "json", status=1).stdout)
        self.assertEqual((error["file"], error["code"]), ("caf\ufffd/a.slang", "E30015"))
        self.serve({}, opened=None)
        self.expect_codes(["E30015"], "caf\udce9/a.slang")

    def test_utf16_is_named(self):
        for name in FILES:
            for codec in ("utf-16", "utf-16-be"):
                with self.subTest(name=name, codec=codec):
                    self.save(str.encode)
                    (self.root / name).write_bytes(FILES[name].encode(codec))
                    self.assertIn("UTF-16", self.run_command("check", "main.slang", status=1).stdout)
                    self.assertIn("UTF-16", self.run_command("format", ".", status=1).stderr)
                    self.assertEqual((self.root / name).read_bytes(), FILES[name].encode(codec))
