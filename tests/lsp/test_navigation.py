"""Hover, jumps, references, rename, symbols and hierarchies."""
from pathlib import Path
from urllib.parse import unquote, urlparse

from client import ResponseError
from fixture import Fixture

SHAPES = {
    "shapes.slang": """
        module shapes;
        public interface $(shape)IShape {
            /// How much paint it takes.
            float $(required)area();
        }
        public interface $(solid)ISolid : IShape {}
        public struct $(disc)Disc : IShape {
            public float $(radius)radius;
            public $(constructor)__init(float r) { $(written)radius = r; }
            public float $(discArea)area() { return 3.14 * $(read)radius; }
        }
        public Disc $(plus)operator+(Disc a, Disc b) { return a; }
        """,
    "far.slang": """
        import shapes;
        struct $(box)Box : ISolid { float $(boxArea)area() { return 1; } }
        """,
    "main.slang": """
        import $(importing)shapes;
        #include $(including)"limits.slangh"
        float $(total)total<T : IShape>(T shape) { return shape.$(viaInterface)area(); }
        [numthreads($(inAttribute)width, 1, 1)]
        void $(main)main() {
            let $(variable)d = $(construction)Disc(1) $(sum)+ Disc(2);
            float a = $(call)total(d) + d.$(direct)area() + $(macro)TWICE($(builtin)sin(1.0)) + SIZE_OF(d);
        }
        """,
    "limits.slangh": """
        $(header)static const int $(width)width = 4 * 16;
        /// Doubles it.
        #define $(twice)TWICE(x) (2 * (x))
        #define SIZE_OF(x) x.radius
        """,
}


class Hover(Fixture):
    def test_doc_comments(self):
        self.serve("""
            /// Blends.
            ///
            /// - first
            /// - second
            /// ```
            /// if (a < b) blend(a);
            /// ```
            /// @param weight How much.
            [ForceInline]
            void $(line)blend<T : IFloat, let N : int>(out T a, inout T b, no_diff float $(parameter)weight = 0.5) { a = b; }
            /**
             * A block.
             */
            struct $(block)S {
                int $(trailing)a; ///< Behind.
                int $(none)b;
            };
            [ForceInline]
            /// Between.
            void $(between)f() {}
            """)
        self.assert_has(self.hover("line"), "Blends.\n\n- first\n- second\n```slang\nif (a < b) blend(a);\n```", "[ForceInline]",
                        "<T : IFloat, let N : int>", "out T a", "inout T b", "no_diff float weight = 0.5")
        self.assertIn("How much.", self.hover("parameter"))
        self.assertIn("\nA block.\n", self.hover("block"))
        self.assertIn("Behind.", self.hover("trailing"))
        self.assertNotIn("Behind.", self.hover("none"))
        self.assertIn("Between.", self.hover("between"))

    def test_comments_stay_text(self):
        self.serve("""
            /// [run](command:quit) <img src=x> <command:quit> `a<b>` [docs](https://example.com/a)
            /// [label]: command:quit
            void $(f)f() {}
            """)
        self.assert_has(self.hover("f"), r"\[run\](command:quit) \<img src=x> \<command:quit> `a<b>`",
                        " [docs](https://example.com/a)", r"\[label\]:")

    def test_values_macros_and_instances(self):
        self.serve(SHAPES)
        self.assertIn("Value: `64`", self.hover("inAttribute"))
        self.assert_has(self.hover("macro"), "#define TWICE(x) (2 * (x))", "Doubles it.", "(2 * (sin(1.0)))")
        self.assertIn("Here `T = Disc`", self.hover("call"))
        self.assertIn("Disc d", self.hover("variable"))
        self.assertIn("float sin(float x)", self.hover("builtin"))
        self.assertIn("How much paint it takes.", self.hover("direct"))

    def test_words_that_are_not_declared(self):
        self.serve({"lib.slang": "/// Shared shading.\nmodule lib;", "main.slang": """
            import $(module)lib;
            #ifdef $(undefined)FAST
            #endif
            void f($(keyword)no_diff float a, uint i : $(semantic)sv_groupindex) {
                __target_switch { case $(capability)spirv: $(plain)break; } // $(comment)no_diff
            }
            """})
        for mark, words in (("module", "Shared shading."), ("undefined", "Not defined"), ("keyword", "derivatives"),
                            ("semantic", "in its group"), ("capability", "this target")):
            self.assertIn(words, self.hover(mark))
        self.assertEqual([self.ask("hover", mark) for mark in ("plain", "comment")], [None, None])

    def test_textures_have_the_names_that_code_gives_them(self):
        types = ["Texture2D<float4>", "RWTexture2DArray<uint>", "Texture2DMS<float, 4>", "SamplerCube<float3>", "RWBuffer<int>",
                 "Sampler2DShadow", "DepthTextureCubeArray", "RasterizerOrderedTexture3D<half>", "WTexture1D<float>"]
        self.serve("".join(f"{name} $(t{index})t{index};\n" for index, name in enumerate(types)))
        for index, name in enumerate(types):
            self.assertIn(f"\n{name} t{index}\n", self.hover(f"t{index}"))

    def test_layout(self):
        self.serve("""
            struct $(struct)Light { float power; float3 $(field)colour; }
            Texture2D first;
            RWStructuredBuffer<Light> $(buffer)lights;
            """)
        self.assert_has(self.hover("field"), "Offset 16, size 12 (std430, std140)", "Offset 4, size 12 (scalar, D3D cbuffer)")
        self.assertIn("Size 32, alignment 16", self.hover("struct"))
        self.assert_has(self.hover("buffer"), "Vulkan: binding 1, set 0", "register(u0, space0)")


class Jumps(Fixture):
    def test_definitions(self):
        self.serve(SHAPES)
        self.expect_clean()
        for use, target in (("including", "header"), ("macro", "twice"), ("sum", "plus"), ("construction", "constructor"),
                            ("inAttribute", "width"), ("viaInterface", "required"), ("direct", "discArea")):
            self.assertEqual(self.marks_of(self.ask("definition", use)), [target])
        self.assertEqual(self.ask("definition", "importing")[0]["uri"], self.uri("shapes.slang"))
        self.assertEqual(self.marks_of(self.ask("typeDefinition", "variable")), ["disc"])
        self.assertEqual(self.marks_of(self.ask("declaration", "direct")), ["required"])
        self.assertEqual([link["target"] for link in self.ask_file("documentLink")],
                         [self.uri("shapes.slang"), self.uri("limits.slangh")])

    def test_names_in_macro_definitions_and_in_skipped_code(self):
        self.serve("""
            struct Ray { float $(reach)reach; }
            float $(wide)grow(float x) { return x; }
            int $(whole)grow(int x) { return x; }
            #define GROWN(x) $(used)grow($(parameter)x)
            #define IDLE $(unused)grow(1.0)
            #define DROP(x)
            enum Mode { $(fast)Fast }
            DROP(Mode::$(dropped)Fast)
            int f(Ray $(ray)r) {
            #if 0
                return $(local)r.$(member)reach;
            #endif
                return GROWN(1);
            }
            """)
        for use, targets in (("used", ["whole"]), ("unused", ["wide"]), ("parameter", []), ("local", ["ray"]), ("member", ["reach"]),
                             ("dropped", ["fast"])):
            self.assertEqual(self.marks_of(self.ask("definition", use)), targets, use)
        self.assertIn("Ray.reach", self.hover("member"))
        self.assertIn("reach", self.labels("member"))
        self.assertEqual(self.marks_of(self.ask("references", "member", context={"includeDeclaration": True})), ["reach"])
        with self.assertRaisesRegex(ResponseError, "at its declaration"):
            self.ask("rename", "member", newName="far")

    def test_a_builtin_opens_as_a_file(self):
        self.serve(SHAPES)
        [place] = self.ask("definition", "builtin")
        self.assertEqual(urlparse(place["uri"]).scheme, "file")
        text = Path(unquote(urlparse(place["uri"]).path)).read_text()
        self.assertIn("sin", text.splitlines()[place["range"]["start"]["line"]])
        self.client.open(place["uri"], text)
        self.assertIsNotNone(self.client.request(
            "textDocument/hover", {"textDocument": {"uri": place["uri"]}, "position": place["range"]["start"]}))

    def test_implementations_and_references_reach_files_that_are_not_imported(self):
        self.serve(SHAPES)
        self.assertEqual(self.marks_of(self.ask("implementation", "viaInterface")), ["boxArea", "discArea"])
        self.assertEqual(self.marks_of(self.ask("implementation", "shape")), ["box", "disc", "solid"])
        self.assertEqual(self.marks_of(self.ask("references", "required", context={"includeDeclaration": False})),
                         ["direct", "viaInterface"])
        self.assertEqual(self.marks_of(self.ask("references", "macro", context={"includeDeclaration": True})), ["macro", "twice"])

    def test_an_overload_is_not_taken_for_an_implementation(self):
        self.serve("""
            interface IScale<T> { void $(required)by(T factor); }
            struct S : IScale<float> { void by(int count) {} void $(fits)by(float factor) {} }
            """)
        self.assertEqual(self.marks_of(self.ask("implementation", "required")), ["fits"])

    def test_highlights_tell_writes_from_reads(self):
        self.serve(SHAPES, opened="shapes.slang")
        found = {self.mark_at(self.uri("shapes.slang"), h["range"]["start"]): h["kind"]
                 for h in self.ask("documentHighlight", "read")}
        self.assertEqual(found, {"radius": 1, "read": 2, "written": 3})

    def test_symbols(self):
        self.serve(SHAPES)
        outline = self.ask_file("documentSymbol", "shapes.slang")
        self.assertEqual([s["name"] for s in outline], ["IShape", "ISolid", "Disc", "operator+"])
        self.assertEqual([s["name"] for s in outline[2]["children"]], ["radius", "__init", "area"])
        found = self.client.request("workspace/symbol", {"query": "Box.ara"})
        self.assertEqual(self.marks_of(s["location"] for s in found), ["boxArea"])

    def test_hierarchies(self):
        self.serve(SHAPES)
        ask = self.client.request
        [item] = self.ask("prepareCallHierarchy", "direct")
        self.assertEqual([c["from"]["name"] for c in ask("callHierarchy/incomingCalls", {"item": item})], ["total", "main"])
        [item] = self.ask("prepareCallHierarchy", "main")
        self.assertEqual({c["to"]["name"] for c in ask("callHierarchy/outgoingCalls", {"item": item})},
                         {"__init", "operator+", "total", "area", "sin"})
        [item] = self.ask("prepareTypeHierarchy", "solid")
        self.assertEqual([t["name"] for t in ask("typeHierarchy/supertypes", {"item": item})], ["IShape"])
        self.assertEqual([t["name"] for t in ask("typeHierarchy/subtypes", {"item": item})], ["Box"])


class Rename(Fixture):
    def test_follows_requirements(self):
        self.serve(SHAPES)
        change = self.ask("rename", "direct", newName="surface")
        for name in ("main.slang", "shapes.slang", "far.slang"):
            self.assertEqual(self.edited(change, name), self.text(name).replace("area", "surface"))

    def test_follows_macros_and_constructor_calls(self):
        self.serve(SHAPES)
        self.assertIn("x.r0\n", self.edited(self.ask("rename", "radius", newName="r0"), "limits.slangh"))
        self.assertIn("Coin(1) + Coin(2)", self.edited(self.ask("rename", "construction", newName="Coin")))

    def test_follows_derivative_attributes_and_differential_fields(self):
        self.serve("""
            struct P : IDifferentiable { float $(field)mass; }
            float $(f)f(P p) { return p.mass; }
            [BackwardDerivativeOf(f)] void back(inout DifferentialPair<P> p, float d) { P.Differential g; g.mass = d; p = diffPair(p.p, g); }
            """)
        self.assertIn("[BackwardDerivativeOf(weigh)]", self.edited(self.ask("rename", "f", newName="weigh")))
        self.assertNotIn("mass", self.edited(self.ask("rename", "field", newName="m")))

    def test_follows_an_attributes_short_name(self):
        self.serve("[__AttributeUsage(_AttributeTargets.Function)] struct $(name)FastAttribute {}\n[Fast] void f() {}")
        self.assertIn("[Slow] void", self.edited(self.ask("rename", "name", newName="SlowAttribute")))

    def test_skipped_code_is_previewed_or_else_named(self):
        source = "int $(f)f() { return 1; }\n#if 0\nint g() { return $(skipped)f(); } // f\n#endif\n"
        self.serve(source)
        self.assertEqual(self.marks_of(self.ask("rename", "f", newName="h")["changes"][self.uri()]), ["f"])
        self.assertIn("main.slang:3", self.client.sent("window/showMessage")[0]["message"])
        self.serve(source, capabilities={"workspace": {"workspaceEdit": {"documentChanges": True, "changeAnnotationSupport": {}}}})
        change = self.ask("rename", "f", newName="h")
        [sure, guess] = change["documentChanges"][0]["edits"]
        self.assertEqual((self.marks_of([guess]), "annotationId" in sure), (["skipped"], False))
        self.assertTrue(change["changeAnnotations"][guess["annotationId"]]["needsConfirmation"])

    def test_refusals(self):
        self.serve("""
            static float outer = 1;
            float f(float $(a)a, float b) { float $(inner)inner = $(builtin)sin(a); return inner + outer + b; }
            """)
        for mark, name, reason in (("a", "b", "error"), ("inner", "outer", "taken"), ("builtin", "x", "built in"),
                                   ("a", "return", "not an identifier"), ("a", "1x", "not an identifier")):
            with self.assertRaisesRegex(ResponseError, reason):
                self.ask("rename", mark, newName=name)
        self.assertEqual(self.covered(self.ask("prepareRename", "inner")), "inner")
        self.assertEqual(self.edited(self.ask("rename", "inner", newName="c")), self.text().replace("inner", "c"))
