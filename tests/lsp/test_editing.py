"""Decorations and formatting."""
from client import CAPABILITIES, apply_edits
from fixture import Fixture


class Decorations(Fixture):
    def test_semantic_tokens(self):
        self.serve("#define N 2\nstruct S { int m; }\nint f(S s) { /*😀*/ let v = s.m; return v * N; }\n")
        types = self.client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
        data, line, column, found = self.ask_file("semanticTokens/full")["data"], 0, 0, []
        for down, right, length, kind in zip(data[0::5], data[1::5], data[2::5], data[3::5]):
            line, column = line + down, right + (0 if down else column)
            found.append((self.covered({"start": {"line": line, "character": column},
                                        "end": {"line": line, "character": column + length}}), types[kind]))
        self.assertEqual([token for token in found if token[0] != "int"], [
            ("N", "macro"), ("S", "struct"), ("m", "property"), ("f", "function"), ("S", "struct"), ("s", "parameter"),
            ("v", "variable"), ("s", "parameter"), ("m", "property"), ("v", "variable"), ("N", "macro")])

    def test_inlay_hints(self):
        self.serve("""
            float2 split(float value, int count, out int rest) { rest = count; return value; }
            void f(int count) { int r; let parts$(type) = split($(value)1.0, count, $(rest)r); }
            """)
        hints = {self.mark_at(self.uri(), h["position"]): h["label"] for h in self.ask_file("inlayHint")}
        self.assertEqual(hints, {"type": ": float2", "value": "value:", "rest": "out rest:"})
        self.client.notify("workspace/didChangeConfiguration", {"settings": {"slang.inlayHints.parameterNames": False}})
        self.assertEqual(len(self.ask_file("inlayHint")), 1)

    def test_folding_and_selection(self):
        self.serve("// one\n// two\nint f(int a)\n{\n#if 1\n    return (a + $(b)2) * 3;\n#endif\n}\n")
        self.assertEqual([(f["startLine"], f["endLine"], f.get("kind")) for f in self.ask_file("foldingRange")],
                         [(0, 1, "comment"), (2, 6, None), (4, 5, "region")])
        [step], texts = self.ask_file("selectionRange", positions=[self.at("b")["position"]]), []
        while step:
            texts.append(self.covered(step["range"]))
            step = step.get("parent")
        self.assertEqual(texts[:5], ["2", "a + 2", "(a + 2)", "(a + 2) * 3", "return (a + 2) * 3;"])

    def test_dimming(self):
        tags = {"publishDiagnostics": {"tagSupport": {"valueSet": [1]}}}
        self.serve({"idle.slang": "void idle() {}", "extends.slang": "extension int { void more() {} }", "main.slang": """
            import idle;
            import extends;
            int f() { int spare = 1; int used = 2; return used; }
            """}, capabilities=CAPABILITIES | {"textDocument": tags})
        found = self.expect_codes(["L9011", "L9012"])
        self.assertEqual([(self.covered(d["range"]), d["tags"]) for d in found], [("spare", [1]), ("import idle;", [1])])
        self.replace("int used", "\n#if 0\nidle(spare);\n#endif\nint used")
        self.assertEqual(self.covered(self.expect_codes(["L9010"])[0]["range"]).strip(), "idle(spare);")


class Formatting(Fixture):
    def formatted(self, method="formatting", tabs=False, **more):
        return apply_edits(self.text(), self.ask_file(method, options={"tabSize": 2, "insertSpaces": not tabs}, **more))

    def test_slangs_own_syntax_survives(self):
        kept = ["[Differentiable]", "[[vk::binding(0, 1)]]", "float4 p : SV_Position", "A<B<C>>", "no_diff x", "each T",
                "func f() -> int", "spirv_asm {", "#define M(a) \\\n    a + 1"]
        self.serve("""#define M(a) \\\n    a + 1\n[[vk::binding(0, 1)]] A<B<C>>   a;\n[Differentiable]
void g<each T>(float4 p : SV_Position) { y=no_diff x; spirv_asm { OpNop }; }\nfunc f() -> int;\n""")
        self.assert_has(self.formatted(), "y = no_diff x;", *kept)

    def test_indentation_and_line_endings(self):
        self.serve("void f()\r\n{\r\nreturn;\r\n}\r\n")
        self.assertEqual(self.formatted(), "void f()\r\n{\r\n  return;\r\n}\r\n")
        self.assertEqual(self.formatted(tabs=True), "void f()\r\n{\r\n\treturn;\r\n}\r\n")
        self.write({".clang-format": "IndentWidth: 3\nBreakBeforeBraces: Allman\n"})
        self.assertEqual(self.formatted(), "void f()\r\n{\r\n   return;\r\n}\r\n")

    def test_ranges_and_typing_touch_nothing_else(self):
        self.serve("void f()\n{\n  int a=1;\n  $(start)int b=2;$(end)\n  int c=3;$(broken)\n}\n")
        wanted = self.text().replace("b=2", "b = 2")
        self.assertEqual(self.formatted("onTypeFormatting", position=self.at("end")["position"], ch=";"), wanted)
        self.assertEqual(self.formatted("rangeFormatting", range={"start": self.at("start")["position"],
                                                                  "end": self.at("end")["position"]}), wanted)
        self.replace("c=3", "c=(")
        self.assertEqual(self.formatted("onTypeFormatting", position=self.at("broken")["position"], ch=";"), self.text())
