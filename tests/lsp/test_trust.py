"""A folder's content cannot make the program run it, write to it, or speak for it."""
import json
import re

from client import ResponseError
from fixture import Fixture

KERNEL = """
    RWStructuredBuffer<float> b;
    [Differentiable] float $(f)f(float x) { return $(sin)sin(x); }
    [shader("compute")] [numthreads(1, 1, 1)] void main() { b[0] = f(b[1]); }
    """
COMMENTS = ["[a](command:x)", "<img src=x>", "<command:x>", "[a]: command:x", "![a](https://a.example/b.png)",
            "\\<b>", "`a``<b>`", "~~~", "[[a](https://a.example)](command:x)", "https://a.example/<b>",
            "www.a.example/` [a](command:x)`", "HTTP://a.example/`<b>`", "@param `<b>` <b>", "@brief <b>"]


def live_markup(markdown):
    """What a renderer would take for HTML or a link, but for links to the web."""
    text = re.sub(r"^(`{3,})slang\n.*?\n\1$", "", markdown, flags=re.M | re.S)
    inert = r"\\.|(?<!`)`[^`]+`(?!`)|(?<!!)\[[^][<]*\]\(https?://[^ )]*\)|(?:https?://|www\.)[^\s<]*"
    return re.findall(r"[<[]|~~~", re.sub(inert, "", text, flags=re.I))


class Trust(Fixture):
    def test_opening_a_folder_runs_nothing_and_writes_nothing(self):
        programs = ["clang-format", "slangc", "dxc", "nvcc", "python", "python3", "git", ".venv/bin/python"]
        settings = {"slang.format.clangFormatLocation": "./clang-format", "slang.slangdLocation": "./slangc",
                    "slanglens.targets": ["hlsl", "cuda", "spirv"]}
        self.write({name: '#!/bin/sh\n: > "$0.ran"\n' for name in programs} | {"slangdconfig.json": json.dumps(settings)})
        self.write(KERNEL)
        for name in programs:
            (self.root / name).chmod(0o755)
        self.env |= {"PATH": str(self.root), "VIRTUAL_ENV": str(self.root / ".venv")}

        def listing():
            return {path: path.stat().st_mtime_ns for path in [self.root, *self.root.rglob("*")]}

        before = listing()
        self.serve({})
        self.expect_clean()
        self.ask("definition", "sin")
        self.ask_file("formatting", options={})
        for command in ("showView", "gradcheck"):
            argument = {"uri": self.uri(), "view": "bwd", "position": self.at("f")["position"]}
            self.client.request("workspace/executeCommand", {"command": f"slanglens.{command}", "arguments": [argument]})
        self.run_command("check")
        self.assertEqual(listing(), before)

    def test_a_comment_puts_no_command_link_or_html_in_a_hover(self):
        self.serve("".join(f"/// {comment}\nvoid $(f{i})f{i}() {{}}\n/** {comment} */\n#define $(m{i})M{i} \"```<b>\"\n"
                           for i, comment in enumerate(COMMENTS)))
        for i, comment in enumerate(COMMENTS):
            for mark in (f"f{i}", f"m{i}"):
                self.assertEqual(live_markup(self.hover(mark)), [], self.hover(mark))
        self.assertIn("\\<img src=x>", self.hover("f1"))

    def test_a_file_puts_no_link_in_a_pop_up(self):
        self.serve({"slangdconfig.json": '"[a](command:x)', "main.slang": "#error [b](command:x)\n"})
        [shown] = self.client.wait(lambda: self.client.sent("window/showMessage"))
        self.assertIn("[a] (command:x)", shown["message"])
        with self.assertRaisesRegex(ResponseError, re.escape("[b] (command:x)")):
            self.client.request("workspace/executeCommand",
                                {"command": "slanglens.showView", "arguments": [{"uri": self.uri(), "view": "hlsl"}]})

    def test_a_message_cannot_start_a_workflow_command(self):
        self.write({"a\n::error::b\r,x=1.slang": '#error 100%0A::stop-commands::x\nimport "\\n::add-mask::x";\n'})
        lines = self.run_command("check", "--format", "github", status=1).stdout.splitlines()
        self.assertEqual(len(lines), 2)
        for line in lines:
            self.assertTrue(line.startswith("::error file=a%0A%3A%3Aerror%3A%3Ab%0D%2Cx=1.slang,line="), line)
        self.assertIn("100%250A", lines[0])
