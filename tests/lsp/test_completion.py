"""Completion and signature help, on whole and on half-typed code."""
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
    def test_members_with_underscores_come_last_and_installed_modules_are_offered(self):
        self.env["VIRTUAL_ENV"] = str(self.folder / "python")
        self.serve({"../python/lib/python3.12/site-packages/kit/outer_kit.slang": "", ".venv/lib/inner_kit.slang": "",
                    "main.slang": "import $(module);\nstruct T { int _inner; int __made() { return 0; } int read() { return 0; } }\n"
                                  "int f(T t) { return t.$(member); }\n"})
        self.assertEqual(self.labels("member"), ["read", "_inner", "__made"])
        self.assertLessEqual({"outer_kit", "inner_kit"}, set(self.labels("module")))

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

    def test_a_loose_match_far_down_gets_its_detail_once_it_matches_better(self):
        self.serve("".join(f"int xaxb{n:02}(int i);\n" for n in range(30)) + "void f() { ab$(loose); xaxb2$(close); }")
        loose, close = (self.ask("completion", mark) for mark in ("loose", "close"))
        self.assertTrue(loose["isIncomplete"])
        self.assertNotIn("detail", next(item for item in loose["items"] if item["label"] == "xaxb29"))
        self.assertIn("int i", next(item for item in close["items"] if item["label"] == "xaxb29")["detail"])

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


class Ranking(Fixture):
    def assert_first(self, **wanted):
        self.assertEqual({mark: self.labels(mark)[0] for mark in wanted}, wanted)

    def test_by_the_place(self):
        self.serve(TYPES + """
#define FLT_MAX 1e38
float stretch(float x) { return x; }
st$(top)
struct A { pr$(member) }
struct B : IN$(base) {}
struct C { property float p { g$(accessor) } }
void a<T : INamed>(in$(parameter)) {}
void b() { re$(statement) }
void c() { fl$(type) }
float d(float3 v) { return no$(library); }
float e() { return st$(value); }
""")
        self.assert_first(top="struct", member="private", base="INamed", accessor="get", parameter="in", statement="return",
                          type="float", value="stretch")
        self.assertEqual(self.labels("library")[:3], ["no_diff", "normalize", "none"])

    def test_by_the_type_that_is_expected(self):
        self.serve(TYPES + """
void take(int count, float3 wo) {}
Ray a(int i, Ray r, float x) { return $(result); }
void b(float a, float3 wi, float3 wo) { take(1, $(argument)); }
void c(int a, float3 v) { float3 w = $(assigned); }
void d(Mode m) { switch (m) { case $(label) } }
void e(Mode m) { if (m == Ex$(compared)) {} }
""")
        self.assert_first(result="r", argument="wo", assigned="v", label="Mode.Fast")
        self.assertIn("Mode.Exact", self.labels("compared")[:3])

    def test_by_use_and_by_the_starts_of_words(self):
        self.serve("""
            float evalFresnel(float x) { return trunc(x) + trunc(x); }
            void a() { tr$(used) }
            void b() { eFr$(initials) }
            void c(Texture2D t) { t.$(method) }
            """)
        self.assert_first(initials="evalFresnel", method="Sample")
        self.assertLess(self.labels("used").index("trunc"), self.labels("used").index("transpose"))

    def test_nothing_is_offered_for_a_new_name(self):
        self.serve("""
            #define TWICE(va$(macro)) 2
            #define CONSTANT static const
            enum class Lo$(enum) { Sq$(case), Re$(next) }
            StructuredBuffer<vector<float, 2>> it$(global);
            void f<T$(generic)>(float ra$(parameter)) { float3 ha$(local); let de$(let); }
            CONSTANT flo$(type) x = 1;
            bool g(int a, int b) { return a < b || b > a$(compared); }
            """)
        for mark in ("macro", "enum", "case", "next", "global", "generic", "parameter", "local", "let"):
            self.assertEqual(self.labels(mark), [], mark)
        self.assert_first(type="float", compared="a")

    def test_words_that_are_not_declared(self):
        self.serve("""
            typedef float.$(typedef)
            struct S { StructuredBuffer<float>.$(generic) buffer; }
            [[vk::bi$(qualified)]] int a;
            [ForceInline, Diff$(second)] void b() {}
            [require(spi$(required))] void c() { __target_switch { case hl$(target): break; } }
            [domain("q$(choice)")] void d(uint i : $(semantic)) {}
            """)
        self.assertIn("Differential", self.labels("typedef"))
        self.assertIn("Handle", self.labels("generic"))
        self.assert_first(qualified="vk::binding", second="Differentiable", required="spirv", target="hlsl", choice="quad",
                          semantic="SV_DispatchThreadID")

    def test_details(self):
        self.serve("""
            [deprecated("no")] void older() {}
            void f(RWTexture2D<float2> t, float4 v) { t.Loa$(load); olde$(old); v.$(swizzle) }
            """)
        self.assertIn("float2 RWTexture2D<float2>.Load(int2 ", self.ask("completion", "load")["items"][0]["detail"])
        self.assertEqual(self.ask("completion", "old")["items"][0]["tags"], [1])
        self.assertLessEqual({"zw", "bgr", "wzyx", "xxx"}, set(self.labels("swizzle")))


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

    def test_attributes_on_nothing_yet_and_generic_arguments(self):
        self.serve("""
            [__AttributeUsage(_AttributeTargets.Function)] struct RangeAttribute { float low; float high; }
            struct Grid<T, let N : int> {}
            void f(int a) { Grid<vector<float, 2>, $(generic); bool b = a < $(less)1; }
            [Range(0, $(user))] void g() {}
            [[vk::binding(0, $(last))]]
            """)
        self.assertEqual([self.active(mark) for mark in ("generic", "user", "last")], ["let N : int", "float high", "set : int = 0"])
        self.assertIsNone(self.ask("signatureHelp", "less"))

    def test_a_method_hides_its_requirement_and_takes_its_comments(self):
        self.serve("""
            interface IShape { float scaled(float factor); }
            struct Disc : IShape {
                /// @param factor How much larger.
                float scaled(float factor) { return factor; }
            }
            void f(Disc d) { d.scaled($(call) }
            """)
        [signature] = self.ask("signatureHelp", "call")["signatures"]
        self.assertEqual(signature["parameters"][0]["documentation"]["value"], "How much larger.")
