"""Messages that must tell two things apart, Slang's standard modules, and declarations that have no name."""
import json

from fixture import Fixture


class Messages(Fixture):
    def messages(self, files):
        self.write(files)
        found = json.loads(self.run_command("check", "--format", "json", "main.slang", status=1).stdout)
        return "\n".join(each["message"] for each in found if each["severity"] == "error")

    def test_types_that_are_written_alike_are_told_apart(self):
        said = self.messages({
            "paint.slang": "struct Colour {};\nColour red() { return {}; }\n",
            "main.slang": """
                import paint;
                interface IBlend { This with(This other); }
                void blend(IBlend given, IBlend bottom) { let top = given; top.with(bottom); }
                struct Holder<T> { T held; void swap<T>(T other) { other = held; } };
                void local() { struct Colour { int bits; }; Optional<Colour> own = Optional<::Colour>(); }
                """})
        self.assert_has(said, "'IBlend (This of top)'", "'T (of swap)', but this is 'T (of Holder)'",
                        "Colour of module main", "Colour of module paint")
        self.assertNotRegex(said, r"expected '(.*)', but this is '\1'")

    def test_a_near_miss_says_what_its_signature_does_not(self):
        said = self.messages("""
            enum Fault { Empty };
            interface IStack { void pop(); static int limit(); int top(); void push<T>(T item); }
            struct Stack : IStack {
                int size;
                [mutating] void pop() { size--; }
                int limit() { return size; }
                int top() throws Fault { return 0; }
                void push<T : IFloat>(T item) {}
            };
            """)
        self.assert_has(said, "it is [mutating]", "it is not static", "it throws", "it has a generic constraint")


class StandardModules(Fixture):
    def setUp(self):
        super().setUp()
        self.env.pop("VULKAN_SDK", None)
        self.env["PATH"] = ""
        self.write("import slang.neural;\nint width() { return WIDTH; }\n")

    def install(self, library):
        module = self.folder / library / "slang-standard-module-2026.1/slang/neural.slang"
        module.parent.mkdir(parents=True)
        module.write_text("module neural;\npublic static const int WIDTH = 4;\n")

    def test_without_an_installed_slang_the_error_names_the_folder(self):
        self.assert_has(self.run_command("check", "main.slang", status=1).stdout, "slang-standard-module", "-I")

    def test_beside_slangc(self):
        self.install("slang/lib")
        (self.folder / "slang/bin").mkdir()
        (self.folder / "slang/bin/slangc").write_text("")
        self.env["PATH"] = str(self.folder / "slang/bin")
        self.run_command("check", "main.slang")

    def test_in_the_vulkan_sdk(self):
        self.install("sdk/lib")
        self.env["VULKAN_SDK"] = str(self.folder / "sdk")
        self.run_command("check", "main.slang")

    def test_in_slangpy(self):
        self.install("venv/lib/python3.12/site-packages/slangpy")
        self.env["VIRTUAL_ENV"] = str(self.folder / "venv")
        self.run_command("check", "main.slang")


class Glsl(Fixture):
    def test_its_names_are_offered_only_to_its_importers(self):
        self.serve({"main.slang": "import glsl;\nvoid f() { unpackUnorm$(with); }\n",
                    "plain.slang": "void f() { unpackUnorm$(without); }\n"})
        self.open("plain.slang")
        self.assertIn("unpackUnorm4x8", self.labels("with"))
        self.assertNotIn("unpackUnorm4x8", self.labels("without"))


class Unnamed(Fixture):
    SOURCE = """
        __file_decl
        {
            float $(unit)unit() { return 1; }
            float two() { return 2 * $(use)unit(); }
        }

        float $(gain)gain(float x) { return x; }

        __func_extension bwd_diff($(named)gain)(inout DifferentialPair<float> x, float seed) -> void
        {
            x = diffPair(x.p, $(seed)seed);
        }
        """

    def test_hover_definition_and_outline(self):
        self.serve(self.SOURCE)
        self.expect_clean()
        self.assert_has(self.hover("use"), "float unit()")
        self.assert_has(self.hover("seed"), "float seed")
        self.assertEqual(self.marks_of(self.ask("definition", "use")), ["unit"])
        self.assertEqual(self.marks_of(self.ask("definition", "named")), ["gain"])
        self.assertEqual([symbol["name"] for symbol in self.ask_file("documentSymbol")],
                         ["__file_decl", "gain", "bwd_diff(gain)"])
        self.assertNotIn("__anonymous", " ".join(self.labels("seed")))

    def test_formatting_keeps_the_blocks(self):
        self.serve(self.SOURCE)
        edits = self.ask_file("formatting", options={"tabSize": 4, "insertSpaces": True})
        formatted = self.edited({"changes": {self.uri(): edits or []}})
        self.assert_has(
            formatted, "\n    float two() ", "\n__func_extension bwd_diff(gain)(inout ", "\n    x = diffPair("
        )
