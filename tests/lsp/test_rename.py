"""A rename reaches all that can see the name and keeps its meaning, or else it says so."""

import re

from client import ResponseError
from fixture import Fixture

LIB = {"main.slang": "public float $(it)glow(float x) { return x; }\n"}


class Renames(Fixture):
    def rename(self, files, new="fresh", **options):
        self.files = files
        self.serve(files, **options)
        self.old = re.match(r"\w+", self.text()[self.marks["it"][1] :])[0]
        self.change = self.ask("rename", "it", newName=new)
        self.warning = " ".join(message["message"] for message in self.client.sent("window/showMessage"))

    def assert_everywhere(self, files, but=(), warning=""):
        self.rename(files)
        for name in files:
            wanted = self.text(name) if name in but else re.sub(rf"\b{self.old}\b", "fresh", self.text(name))
            self.assertEqual(self.edited(self.change, name), wanted, name)
        self.assertIn(warning, self.warning) if warning else self.assertEqual(self.warning, "")

    def assert_refused(self, files, new, reason):
        with self.assertRaisesRegex(ResponseError, reason):
            self.rename(files, new)


class Reach(Renames):
    def test_headers_of_any_extension_and_files_that_are_closed_or_excluded(self):
        self.assert_everywhere(
            LIB
            | {
                "slangdconfig.json": '{"slanglens.exclude": ["old"]}',
                "old/a.slang": "import main; float a() { return glow(1); }",
                "b.slang": 'import main;\n#include "b.tpl"\nfloat c() { return LIT; }',
                "b.tpl": "#define LIT glow(2)\nfloat b() { return glow(1); }",
                "c.hlsl": "import main; float d() { return glow(1); }",
                "other.slang": "float glow() { return 1; }",
            },
            but=["other.slang"],
        )
        self.assertEqual(len(self.ask("references", "it")), 5)

    def test_a_linked_folder(self):
        (self.folder / "away").mkdir()
        (self.folder / "away/a.slang").write_text("import main; float a() { return glow(1); }")
        (self.root / "link").symlink_to(self.folder / "away")
        self.rename(LIB)
        self.assertIn((self.folder / "away/a.slang").as_uri(), self.change["changes"])

    def test_extern_and_export(self):
        for first, second in (("extern", "export"), ("export", "extern")):
            self.assert_everywhere(
                {
                    "main.slang": f"{first} static const int $(it)taps = 1;",
                    "b.slang": f"{second} static const int taps = 2;",
                    "c.slang": "static const int taps = 3;",
                },
                but=["c.slang"],
            )

    def test_what_a_host_names_is_warned_of(self):
        self.assert_everywhere({"main.slang": "extern static const int $(it)taps;"}, warning="linked by its name")
        self.assert_everywhere({"main.slang": "[numthreads(1, 1, 1)] void $(it)blur() {}"}, warning="entry point")
        self.assert_everywhere({"main.slang": "float4 $(it)paint() : SV_Target { return 1; }"}, warning="entry point")
        self.assert_everywhere({"main.slang": "#ifdef __cplusplus\n#endif\nstruct $(it)S {}"}, warning="C++")

    def test_a_header_that_calls_each_includers_function(self):
        self.assert_everywhere(
            {
                "main.slang": 'int $(it)tap() { return 1; }\n#include "sum.inl"',
                "sum.inl": "int sum() { return tap(); }",
                "b.slang": 'int tap() { return 2; }\n#include "sum.inl"',
            }
        )

    def test_a_macro_that_names_two_things(self):
        self.assert_everywhere(
            {
                "main.slang": "#define OF(s) s.mass\nstruct A { int $(it)mass; }\nstruct B { int mass; }\n"
                "int f(A a, B b) { return OF(a) + OF(b); }"
            },
            warning="main.slang:3 is renamed too",
        )

    def test_a_prototype_and_its_definition(self):
        self.assert_everywhere(
            {"main.slang": "int $(it)odd(int);\nint even(int n) { return odd(n); }\nint odd(int n) { return n; }"}
        )

    def test_a_conformance_in_a_third_module(self):
        self.assert_everywhere(
            {
                "main.slang": "struct S { int $(it)size() { return 2; } }",
                "i.slang": "interface I { int size() { return 1; } }",
                "join.slang": "import main; import i; extension S : I {}",
            }
        )

    def test_what_is_not_checked_is_warned_of(self):
        for use in (
            "import main;\n#if FANCY\nfloat a = glow(1);\n#endif",
            "#if FANCY\nimport main;\nfloat a = glow(1);\n#endif",
            "import main;\nfloat f(HostType t) { return t.glow(1) + sum(t ! glow(1)); }",
        ):
            self.assert_everywhere(LIB | {"a.slang": use}, but=["a.slang"], warning="a.slang")

    def test_a_header_that_only_skipped_code_includes(self):
        self.assert_everywhere(
            LIB | {"a.slang": 'import main;\n#if X\n#include "x.h"\n#endif', "x.h": "float a = glow(1);"},
            but=["x.h"],
            warning="x.h:1",
        )


class Meaning(Renames):
    def test_one_use_lost_and_one_captured(self):
        self.assert_refused(
            "static int g = 2;\nint f() { int $(it)k = 1; int y = g; { int g = 3; y += k; } return y; }", "g", "taken"
        )

    def test_a_better_overload_in_a_file_that_never_had_the_name(self):
        self.assert_refused(
            {
                "main.slang": "int $(it)f(int x) { return 1; }",
                "b.slang": "int g(float x) { return 2; }",
                "c.slang": "import main; import b; int h() { return g(1); }",
            },
            "g",
            "taken, at c.slang:1",
        )

    def test_a_member_that_would_replace_a_default(self):
        self.assert_refused(
            "interface I { int size() { return 1; } }\nstruct S : I { int $(it)own() { return 2; } }",
            "size",
            "size|error",
        )

    def test_an_export_that_would_replace_a_default(self):
        self.assert_refused(
            {"main.slang": "export static const int $(it)a = 1;", "b.slang": "extern static const int b = 2;"},
            "b",
            "taken",
        )

    def test_namespaces_that_would_merge(self):
        self.assert_refused(
            "int f() { return 1; }\nnamespace b { int f() { return 2; } }\n"
            "namespace $(it)a { int g() { return f(); } }",
            "b",
            "taken",
        )

    def test_a_headers_local_that_another_includers_macro_uses(self):
        files = {
            "main.slang": '#define MORE 1\n#include "h.slangh"',
            "h.slangh": "int f(int $(it)depth) { return MORE; }",
            "z.slang": '#define MORE depth\n#include "h.slangh"',
        }
        self.serve(files)
        self.assertIn("MORE level", self.edited(self.ask("rename", "it", newName="level"), "z.slang"))

    def test_what_macros_make_of_the_name(self):
        self.assert_refused(
            '#define SHOW(x) printf(#x " %d", x)\nvoid f(int $(it)n) { SHOW(n); }', "m", "a macro would give other code"
        )
        self.assert_refused("#define m 1\nvoid f(int $(it)n) {}", "m", "a macro would give other code")
        self.assert_refused(
            LIB | {"b.slang": "import main;\n#define JOIN(a, b) a##b\nfloat f() { return JOIN(gl, ow)(1); }"},
            "lit",
            "b.slang:3",
        )


class Macros(Renames):
    def test_other_definitions_and_skipped_uses(self):
        self.assert_everywhere(
            {
                "main.slang": "#if BIG\n#define N 8\nint a[N];\n#else\n#define $(it)N 2\n#endif\n#undef N",
                "b.slang": "#define N 3",
            },
            but=["b.slang"],
        )

    def test_a_shared_headers_test_and_its_other_includers(self):
        files = {
            "main.slang": '#define $(it)FOG\n#include "fog.h"',
            "fog.h": "#ifdef FOG\n#endif",
            "b.slang": '#define FOG\n#include "fog.h"',
        }
        self.assert_everywhere(files)
        self.assertEqual(len(self.ask("references", "it")), 3)
        self.assert_everywhere(files | {"c.slang": '#include "fog.h"'}, warning="fog.h:1 asks whether")

    def test_a_default_is_warned_of_and_a_guard_is_not(self):
        self.assert_everywhere(
            {"main.slang": "#ifndef $(it)TAPS\n#define TAPS 2\n#endif"}, warning="must now define 'fresh'"
        )
        self.assert_everywhere({"main.slang": "#ifndef ONCE\n#define $(it)ONCE\n#endif"})

    def test_the_same_word_as_a_parameter_or_a_plain_name_stays(self):
        self.rename("int T;\n#define $(it)T 1\n#define F(T) T\nint a = T;")
        self.assertEqual(self.edited(self.change), "int T;\n#define fresh 1\n#define F(T) T\nint a = fresh;")

    def test_refusals(self):
        self.assert_refused("#define $(it)A 1\n#if 0\nint b;\n#endif", "b", "taken, at main.slang:3")
        self.assert_refused("#ifdef $(it)A\n#endif", "B", "no file defines")


class Moves(Fixture):
    def move(self, files, old, new):
        """Returns the texts by their old names, once the workspace checks with the file moved."""
        self.serve(files)
        change = self.client.request(
            "workspace/willRenameFiles", {"files": [{"oldUri": self.uri(old), "newUri": self.uri(new)}]}
        )
        texts = {name: self.edited(change or {"changes": {}}, name) for name in files}
        self.write(texts)
        (self.root / new).parent.mkdir(exist_ok=True)
        (self.root / old).rename(self.root / new)
        self.run_command("check")
        return texts

    def test_importers_follow_in_their_own_spelling(self):
        texts = self.move(
            {
                "main.slang": 'import fx.old_fog;\nimport "fx/old-fog";\n#if 0\nimport "fx/old-fog.slang";\n#endif',
                "fx/old-fog.slang": "module old_fog;\n__include part;",
                "fx/part.slang": "implementing old_fog;",
            },
            "fx/old-fog.slang",
            "fx/mist.slang",
        )
        self.assertEqual(
            list(texts.values()),
            [
                'import fx.mist;\nimport "fx/mist";\n#if 0\nimport "fx/mist.slang";\n#endif',
                "module mist;\n__include part;",
                "implementing mist;",
            ],
        )
        self.assertIn("willRename", self.client.capabilities["workspace"]["fileOperations"])

    def test_a_file_that_moves_keeps_what_it_names(self):
        texts = self.move(
            {"main.slang": "import a;", "a.slang": 'import b;\n#include "c.h"', "b.slang": "", "c.h": ""},
            "a.slang",
            "sub/a.slang",
        )
        self.assertEqual(
            [texts["main.slang"], texts["a.slang"]], ["import sub.a;", 'import "../b.slang";\n#include "../c.h"']
        )

    def test_a_folder_on_a_search_path(self):
        texts = self.move(
            {
                "slangdconfig.json": '{"slang.additionalSearchPaths": ["lib"]}',
                "main.slang": "import fx.a;\n#include <fx/c.h>",
                "lib/fx/a.slang": "import b;",
                "lib/fx/b.slang": "",
                "lib/fx/c.h": "",
            },
            "lib/fx",
            "lib/2d",
        )
        self.assertEqual(
            [texts["main.slang"], texts["lib/fx/a.slang"]], ['import "2d/a.slang";\n#include <2d/c.h>', "import b;"]
        )
