"""Each quick fix writes what it should, and leaves a file with no diagnostic."""
from fixture import Fixture


class Fixes(Fixture):
    def check(self, files, title, *wanted):
        self.serve(files)
        position = self.at("here")["position"]
        actions = self.ask_file("codeAction", range={"start": position, "end": position}, context={"diagnostics": []})
        chosen = [action for action in actions if title in action["title"]]
        self.assertEqual(len(chosen), 1, [action["title"] for action in actions])
        change = chosen[0].get("edit") or self.client.request("workspace/executeCommand", chosen[0]["command"])
        self.client.edit(self.uri(), 0, len(self.text()), self.edited(change))
        self.assert_has(self.text(), *wanted)
        self.assertEqual(self.client.diagnostics(self.uri()), [], self.text())

    def test_misspelt_name(self):
        self.check("float f(float3 v) { return $(here)lenght(v); }", "Change to `length`", "return length(v)")

    def test_misspelt_member(self):
        self.check("struct S { int count; }\nint f(S s) { return s.$(here)cuont; }", "Change to `count`", "s.count")

    def test_missing_import(self):
        self.check({"lib/my-noise.slang": "float perlin() { return 0; }",
                    "main.slang": "// Licence.\n\n/// Docs.\nfloat f() { return $(here)perlin(); }"},
                   "import", "// Licence.\n\nimport lib.my_noise;\n\n/// Docs.")

    def test_missing_import_of_an_extension(self):
        self.check({"more.slang": "extension float3 { float total() { return x; } }", "other.slang": "extension int { void total() {} }",
                    "main.slang": "float f(float3 v) { return v.$(here)total(); }"}, "import", "import more;")

    def test_private_member(self):
        self.check("public struct S { [ForceInline] private int f() { return 1; } }\nint g(S s) { return s.$(here)f(); }",
                   "Make `S.f` public", "[ForceInline] public int f")

    def test_missing_semicolon(self):
        self.check("int f() {\n    int a = 1 // One.\n    $(here)return a;\n}", "Insert `;`", "a = 1; // One.")

    def test_writing_a_part_of_a_pair(self):
        title = "Assign the whole pair with `diffPair`"
        rule = "void rule(inout DifferentialPair<float> x, float d) { $(here)%s }"
        self.check(rule % "x.d = 2 * d;", title, "x = diffPair(x.p, 2 * d);")
        self.check(rule % "x.d += d - 1;", title, "x = diffPair(x.p, x.d + (d - 1));")
        self.check(rule % "x.p = d;", title, "x = diffPair(d, x.d);")

    def test_missing_members(self):
        self.check("""
            interface IStore<T> {
                [mutating] void put<let N : int>(T items[N]);
                static void reset();
                void present();
                void optional() {}
            }
            struct Store : $(here)IStore<float> {
                void present() {}
            }
            """, "missing members", "    [mutating] void put<let N : int>(float items[N])\n    {\n    }", "static void reset()\n")

    LOST = "float g(float x) { return x; }\n[Differentiable] float f(float x) { return $(here)g(x); }"

    def test_differentiable(self):
        self.check(self.LOST, "`[Differentiable]`", "[Differentiable]\nfloat g")

    def test_no_diff(self):
        self.check(self.LOST, "`no_diff`", "return no_diff g(x)")

    def test_detach(self):
        self.check("RWStructuredBuffer<float> b;\n[Differentiable] void f(float x) { $(here)b[0] = x * 2; }",
                   "`detach`", "b[0] = detach(x * 2);")

    def test_conformance(self):
        self.check("struct S { float v; }\n[Differentiable] float f(float x) { S s; $(here)s.v = x; return s.v; }",
                   "`IDifferentiable`", "struct S : IDifferentiable {")

    def test_loop_bound(self):
        self.check("[Differentiable] float f(float x, int n) {\r\n  $(here)while (n-- > 0) x *= x;\r\n  return x;\r\n}",
                   "MaxIters", "  [MaxIters(16)]\r\n  while")

    def test_bound_too_low(self):
        self.check("[Differentiable] float f(float x) { $(here)[MaxIters(2)] for (int i = 0; i < 8; i++) x *= x; return x; }",
                   "Raise the bound", "[MaxIters(8)]")

    def test_a_users_own_error_gets_no_fix(self):
        self.serve("void f() {\n#error declare it as you like\n}\n")
        self.assertEqual(self.ask_file("codeAction", context={"only": ["quickfix"]}), [])

    def test_rule_signature(self):
        self.check("""
            float f(float x) { return x; }
            [$(here)BackwardDerivativeOf(f)] float back(DifferentialPair<float> p, float d) { p = diffPair(p.p, d); }
            """, "Correct the signature", "void back(inout DifferentialPair<float> p, float d)")
