"""Each quick fix writes what it should, and leaves a file with no diagnostic."""
from fixture import Fixture


class Fixes(Fixture):
    def actions(self, files):
        self.serve(files)
        position = self.at("here")["position"]
        return self.ask_file("codeAction", range={"start": position, "end": position}, context={"diagnostics": [], "only": ["quickfix"]})

    def check(self, files, title, *wanted):
        actions = self.actions(files)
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

    LOOP = "[Differentiable] float f<let N : int>(float x, int n) {\r\n  $(here)%s x *= x;\r\n  return x;\r\n}"

    def test_loop_bounds_hold_every_trip(self):
        for loop, bound in (("for (int i = 0; i < N; i++)", "N"), ("for (int i = -N; i <= N; i++)", "N - (-N) + 1"),
                            ("for (int i = N; i >= -2; i--)", "N + 3"), ("for (int i = -3; i < min(n, 40); i += 2)", "22"),
                            ("for (int i = 0; i < n && i <= 20; i++)", "21"), ("int i = 0; while (i < 30) { i += 2; x += 1; }", "15")):
            self.check(self.LOOP % loop, "MaxIters", f"[MaxIters({bound})]")

    def test_a_bound_follows_what_a_build_may_change(self):
        default = "#ifndef STEPS\n#define STEPS 4\n#endif\nstatic const int twice = 2 * STEPS;\n"
        for loop, bound in (("for (int i = 0; i < STEPS && x < 9; i++)", "STEPS"),
                            ("for (int i = 0; i <= min(n, twice); i += 3)", "(twice + 1 + 2) / 3"),
                            ("[MaxIters(2)] for (int i = 0; i < STEPS; i++)", "STEPS")):
            self.check(default + self.LOOP % loop, "", f"[MaxIters({bound})]")
        late = "[SpecializationConstant] const int steps = 4;\n"
        self.assertEqual(self.actions(late + self.LOOP % "for (int i = 0; i < steps; i++)"), [])
        self.serve(late + self.LOOP % "[MaxIters(2 * steps)] for (int i = 0; i < steps; i++)")
        self.expect_codes(["E39999"])

    def test_no_bound_is_guessed(self):
        for loop in ("for (int i = 0; (i -= int(x > 2)) < 99 && i < 8; i++)", "while (n-- > 0)", "for (int i = -n; i <= 2; i++)", "for (int i = 0; i < N; i++) if (n-- > 0) i--; else"):
            self.assertEqual(self.actions(self.LOOP % loop), [], loop)

    def test_bound_too_low(self):
        self.check(self.LOOP % "[MaxIters(2)] for (int i = -3; i <= 8; i++)", "Raise the bound", "[MaxIters(12)]")

    def test_no_diff_inside_a_longer_expression(self):
        source = "float2 g(float x) { return x; }\n[Differentiable] float f(float x) { return $(here)g(x)%s; }"
        self.check(source % ".y", "`no_diff`", "(no_diff g(x)).y")
        self.check(source % "[1]", "`no_diff`", "(no_diff g(x))[1]")

    def test_differentiable_goes_on_to_what_the_callee_calls(self):
        self.check("float h(float x) { return x; }\n" + self.LOST.replace("return x;", "return h(x);"),
                   "`[Differentiable]`, and 1 function", "[Differentiable]\nfloat h", "[Differentiable]\nfloat g")

    def test_a_fix_that_would_add_an_error_is_not_offered_and_a_dropped_derivative_is_not_preferred(self):
        [action] = self.actions(self.LOST.replace("return x;", "while (x > 1) x /= 2; return x;"))
        self.assertEqual(("no_diff" in action["title"], action.get("isPreferred")), (True, None))
        self.assertEqual(self.actions("float f() { return $(here)lenght(); }"), [])

    def test_the_files_own_name_wins_a_tie(self):
        self.check("[Differentiable] float tank(float x) { return x; }\nvoid f() { var p = diffPair(1.0); bwd_diff($(here)tanq)(p, 1); }",
                   "Change to `tank`")

    def test_misspelt_attribute(self):
        self.check("[$(here)Diferentiable] float f(float x) { return x; }", "Change to `Differentiable`")
        self.check("void f() { [$(here)ForceUnrol] for (int i = 0; i < 2; i++) {} }", "Change to `ForceUnroll`")

    def test_an_enums_case_without_its_enum(self):
        self.check("enum Side { Left }\nSide f() { return $(here)Left; }", "Change to `Side.Left`")

    def test_the_semicolon_is_offered_where_it_belongs(self):
        self.check("int f() {\n    int a = 1$(here)\n\n    return a;\n}", "Insert `;`", "a = 1;")
        self.check({"main.slang": "import a$(here)\n\nstruct S { A a; }", "a.slang": "struct A {}"}, "Insert `;`", "import a;")

    def test_a_member_of_an_internal_struct_is_not_made_public(self):
        source = "module main;\nstruct S { private int n; }\nint g(S s) { return s.$(here)n; }"
        self.check(source, "Make", "internal int n;")

    def test_a_missing_member_returns_a_value(self):
        self.check("interface I { float area(); property int n { get; set; } }\nstruct S : $(here)I {}", "missing members",
                   "return {};", "get { return {}; } set { }")

    def test_a_users_own_error_gets_no_fix(self):
        self.serve("void f() {\n#error declare it as you like\n}\n")
        self.assertEqual(self.ask_file("codeAction", context={"only": ["quickfix"]}), [])

    def test_rule_signature(self):
        self.check("""
            float f(float x) { return x; }
            [$(here)BackwardDerivativeOf(f)] float back(DifferentialPair<float> p, float d) { p = diffPair(p.p, d); }
            """, "Correct the signature", "void back(inout DifferentialPair<float> p, float d)")
