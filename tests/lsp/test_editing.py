"""Completion, signature help, decorations and formatting, on whole and on half-typed code."""
from client import CAPABILITIES, apply_edits
from fixture import Fixture

TYPES = """
interface INamed { int id(); }
struct Ray : IDifferentiable {
    /// Where it starts.
    float3 origin;
    float reach;
    private int secret;
    static Ray make() { Ray r; return r; }
}
extension Ray { float3 end() { return origin; } }
enum Mode { Fast, Exact }
namespace maths { float tau() { return 6.28; } }
#define ID(x) (x)
"""

HALF_TYPED = ["struct S : ", "extension<T : ", "interface I { associatedtype ", "func f(x: ", "let v = foo<",
              "[BackwardDerivativeOf(", "bwd_diff(", "property p : float { get", "enum E { A = ", "import ", "#if ",
              "#include ", '#include "', "/* open", '"open', "case ", "(x) => "]


class Completion(Fixture):
    def test_members(self):
        self.serve(TYPES + """
void a(Ray r) {
    r.$(statement)
    float next = 1;
}
void b(Ray r) { float x = ID(r.$(macro)); }
void c() { Ray.make().$(call) }
void d(DifferentialPair<Ray> p) { p.$(pair); p.d.$(differential); }
void e<T : INamed>(T t) { t.$(constraint); Mode.$(cases); maths::$(space); }
void f(float3 v, ConstantBuffer<Ray> b) { v.$(swizzle); b.$(buffer); v.zy$(longer); }
void g(Ray.$(header) d) {}
""")
        for mark in ("statement", "macro", "call", "buffer"):
            self.assertEqual(self.labels(mark)[:2], ["origin", "reach"], mark)
            self.assertIn("end", self.labels(mark))
            self.assertNotIn("secret", self.labels(mark))
        self.assertEqual(self.labels("pair")[:2], ["p", "d"])
        self.assertEqual(self.labels("differential")[:2], ["origin", "reach"])
        self.assertEqual(self.labels("constraint"), ["id"])
        self.assertEqual(self.labels("cases")[:2], ["Fast", "Exact"])
        self.assertEqual(self.labels("space"), ["tau"])
        self.assertEqual(self.labels("swizzle")[:3], ["x", "y", "z"])
        self.assertNotIn("w", self.labels("swizzle"))
        self.assertIn("zyx", self.labels("longer"))
        self.assertIn("Differential", self.labels("header"))
        first = self.ask("completion", "statement")["items"][0]
        self.assertEqual((first["detail"], first["documentation"]["value"]), ("float3", "Where it starts."))

    def test_scope(self):
        self.serve(TYPES + """
void f(float saturation) {
    { int gone; }
    int before;
    $(blank)
    before = satu$(prefix);
    int later;
    float $(naming)
    // $(comment)
}
""")
        self.assertEqual(self.labels("blank")[:2], ["before", "saturation"])
        self.assertLessEqual({"Ray", "ID", "return", "normalize"}, set(self.labels("blank")))
        self.assertFalse({"gone", "later"} & set(self.labels("blank")))
        self.assertEqual(self.labels("prefix")[:2], ["saturation", "saturate"])
        self.assertEqual(self.labels("naming") + self.labels("comment"), [])

    def test_attributes_semantics_and_paths(self):
        self.serve({"lib/my-brdf.slang": "", "lib/common.slangh": "", "main.slang": """
            import $(module);
            import lib.$(nested);
            #include "lib/$(include)"
            #pra$(directive)
            [Backw$(attribute)]
            void f(uint3 id : SV_Disp$(semantic), int a[2]) { a[$(index)]; }
            """})
        self.assertEqual(self.labels("module"), ["lib", "my_brdf"])
        self.assertEqual(self.labels("nested"), ["my_brdf"])
        self.assertEqual(self.labels("include"), ["common.slangh", "my-brdf.slang"])
        self.assertEqual(self.labels("directive"), ["pragma"])
        self.assertIn("BackwardDerivativeOf", self.labels("attribute"))
        self.assertEqual(self.labels("semantic")[0], "SV_DispatchThreadID")
        self.assertEqual(self.labels("index", context={"triggerKind": 2, "triggerCharacter": "["}), [])

    def test_half_typed_code_leaves_the_rest_working(self):
        self.serve(TYPES + "float above(Ray r) { return r.$(above)reach; }\n")
        whole = self.text()
        below = "\nfloat below(Ray r) { return r.reach; }\n"
        for fragment in HALF_TYPED:
            for rest in ("", below):
                with self.subTest(fragment=fragment, rest=rest):
                    self.client.edit(self.uri(), len(whole), len(self.text()), fragment + rest)
                    self.ask_file("completion", position=self.client.at(self.uri(), len(whole + fragment))["position"])
                    self.marks["below"] = ("main.slang", self.text().rindex("reach"))
                    # An open comment takes the rest of the file, by the language's rule.
                    for mark in ("above", "below") if fragment != "/* open" else ("above",):
                        self.assertIn("Ray.reach", self.hover(mark))
                        self.assertIn("origin", self.labels(mark))

    def test_cycles_give_one_error_each(self):
        self.serve("")
        for source in ("struct A : A {}", "typealias A = A;", "struct A { A a; }", "import main;"):
            self.client.edit(self.uri(), 0, len(self.text()), source)
            self.assertEqual([d["severity"] for d in self.client.diagnostics(self.uri())], [1], source)


class SignatureHelp(Fixture):
    def active(self, mark):
        found = self.ask("signatureHelp", mark)
        return found["signatures"][found["activeSignature"]]["parameters"][found["activeParameter"]]["label"]

    def test_calls(self):
        self.serve("""
            #define CLAMP(value, low) max(value, low)
            struct Span { __init(int first, int count) {} }
            int pick(int one) { return one; }
            int pick(int one, float two) { return one; }
            [numthreads(1, $(attribute)1, 1)]
            void f() {
                pick(pick($(inner)1), $(second)2.0);
                Span(1, $(constructor));
                CLAMP(1, $(macro)2);
                pick(1, $(open)
            }
            void g() { $(outside) }
            """)
        self.assertEqual([self.active(mark) for mark in ("inner", "second", "constructor", "macro", "open")],
                         ["int one", "float two", "int count", "low", "float two"])
        self.assertTrue(self.active("attribute").startswith("y"))
        self.assertIsNone(self.ask("signatureHelp", "outside"))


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
