"""`slanglens slangc`, flag by flag."""
import json
import shutil
import unittest

from fixture import Fixture

KERNEL = """
RWStructuredBuffer<float> result;
[shader("compute")] [numthreads(1, 1, 1)]
void first() { result[0] = VALUE; }
"""
PLAIN = KERNEL.replace("VALUE", "123")
TWO = PLAIN + "float4 pixel() : SV_Target { return 456; }\n"
ECHO = '#!/bin/sh\nfor a; do [ "$p" = -Fo -o "$p" = -o ] && out=$a; p=$a; done\necho "$@" > "$out"\n'


class Slangc(Fixture):
    def slangc(self, line, status=0):
        return self.run_command("slangc", "main.slang", *line.split(), status=status)

    def read(self, name):
        return (self.root / name).read_bytes().decode(errors="replace")

    def test_each_entry_point_has_its_output(self):
        self.write(TWO)
        self.slangc("-O2 -target spirv -entry first -o c.spv -entry pixel -profile ps_6_0 -o p.spv")
        self.assertIn("result", self.read("c.spv"))
        self.assertNotIn("result", self.read("p.spv"))

    def test_entry_points_share_one_output(self):
        self.write(TWO)
        self.slangc("-entry first -entry pixel -stage fragment -o both.spv")
        self.assert_has(self.read("both.spv"), "first", "pixel")
        self.assertEqual(self.slangc("-entry first -entry pixel -stage pixel -target glsl").stdout.count("void main()"), 2)

    def test_an_output_goes_to_the_target_of_its_name(self):
        self.write(PLAIN)
        self.slangc("-target hlsl -target metal -entry first -o a.hlsl -o a.txt")
        self.assertIn("numthreads", self.read("a.hlsl"))
        self.assertIn("metal_stdlib", self.read("a.txt"))
        self.assertIn("add -target", self.slangc("-o a.txt", status=2).stderr)

    def test_a_stage_alone_means_main(self):
        self.write("float4 main() : SV_Target { return 456; }")
        self.assertIn("456", self.slangc("-stage fragment -target hlsl").stdout)

    def test_several_files_are_one_module(self):
        self.write({"main.slang": KERNEL.replace("VALUE", "other()"), "sub/b.slang": "import c; float other() { return far; }",
                    "sub/c.slang": "static const float far = 789;"})
        self.assertIn("789", self.slangc("sub/b.slang -target hlsl -depfile deps").stdout)
        self.assertEqual([word.rpartition("space/")[2] for word in self.read("deps").replace("\\ ", "").split()],
                         ["-:", "main.slang", "sub/b.slang", "sub/c.slang"])
        self.write({"sub/b.slang": "// Wrong.\nfloat other() { return missing; }"})
        self.assertIn("b.slang:2:", self.slangc("sub/b.slang -target hlsl", status=1).stderr)
        self.assertIn("cannot read", self.slangc("none.slang -target hlsl", status=2).stderr)

    def test_search_paths_macros_and_dependencies(self):
        self.write({"a/v.slangh": "#define VALUE EMPTY 1 * SCALE\n", "b/v.slangh": "", "main.slang": '#include "v.slangh"\n' + KERNEL})
        self.slangc("-Ia -I b -DEMPTY -D SCALE=321 -o a.hlsl -depfile deps")
        self.assertIn("321", self.read("a.hlsl"))
        self.assertRegex(self.read("deps"), r"^a\.hlsl: .*work\\ space/a/v\.slangh ")

    def test_the_language_version(self):
        self.write("float VALUE() { return (1, 2); }\n" + KERNEL.replace("VALUE", "VALUE()"))
        self.slangc("-std 2025 -target hlsl")
        self.slangc("-std 2026 -target hlsl", status=1)

    def test_warnings(self):
        self.write(KERNEL.replace("result[0] = VALUE", "int whole = result[1]; result[0] = whole"))
        self.assertEqual(self.slangc("-target hlsl -target metal").stderr.count("E30081"), 1)
        self.assertEqual(self.slangc("-target hlsl -warnings-disable 30081,1").stderr + self.slangc("-Wno-30081").stderr, "")
        for which in ("all", "30081"):
            self.slangc(f"-warnings-as-errors {which} -o a.hlsl", status=1)
        self.assertFalse((self.root / "a.hlsl").exists())

    def test_line_information(self):
        self.write(PLAIN)
        for flags, has_lines in (("", False), ("-g", True), ("-gmaximal -gdwarf", True), ("-g0", False),
                                 ("-g -line-directive-mode none", False), ("-line-directive-mode standard", True)):
            self.assertEqual("#line" in self.slangc(f"-target hlsl {flags}").stdout, has_lines, flags)
        self.assertIn("OpLine", self.slangc("-target spirv-asm -g1").stdout)

    def test_layout(self):
        self.write("struct S { float a; float3 b; float2x4 m; float last; };\nConstantBuffer<S> s : register(b1, space2);\nuniform float loose;\n"
                   + KERNEL.replace("VALUE", "s.last + loose"))

        def reflect(flags):
            self.slangc(f"-o a.spv -reflection-json r.json {flags}")
            return json.loads(self.read("r.json"))["parameters"][0]

        def offsets(flags):
            return [field["binding"]["offset"] for field in reflect(flags)["type"]["elementType"]["fields"]]

        self.assertEqual(offsets("-matrix-layout-column-major"), [0, 16, 32, 96])
        self.assertEqual(offsets("-matrix-layout-row-major"), [0, 16, 32, 64])
        self.assertEqual(offsets("-fvk-use-scalar-layout"), [0, 4, 16, 48])
        self.assertEqual(offsets("-fvk-use-dx-layout"), [0, 4, 16, 72])
        shifted = [reflect(f"-fvk-b-shift 10 {space}")["binding"] for space in ("2", "all", "0")]
        self.assertEqual([(each.get("space", 0), each["index"]) for each in shifted], [(2, 11), (2, 11), (0, 11)])
        self.assert_has(self.slangc("-target spirv-asm -fvk-bind-globals 7 5").stdout, "Binding 7", "DescriptorSet 5")

    def test_reflection_has_user_attributes_and_only_the_programs_types(self):
        self.write("""[__AttributeUsage(_AttributeTargets.Var)] struct HintAttribute { float step; bool on; string tip; };
            [__AttributeUsage(_AttributeTargets.Function)] struct my_PassAttribute { int order; };
            struct Cell { float3 at; };
            [Hint(-0.5, true, "")] uniform Ptr<Cell, Access.Read, AddressSpace.Device, Std140DataLayout> cells;
            [my::Pass(1 + 2)] [shader("fragment")] float3 shade() : SV_Target { return cells[1].at; }""")
        self.slangc("-o a.spv -reflection-json r.json")
        reflection = json.loads(self.read("r.json"))
        self.assertEqual(reflection["parameters"][0]["userAttribs"], [{"name": "Hint", "arguments": [-0.5, 1, ""]}])
        self.assertEqual(reflection["parameters"][0]["type"]["valueType"], "Cell")
        self.assertEqual(reflection["entryPoints"][0]["userAttribs"], [{"name": "my_Pass", "arguments": [3]}])

    def test_a_format_follows_a_texture_into_a_function_in_cuda(self):
        self.write("""[format("r8")] RWTexture2D<float> mask;
            void mark(RWTexture2D<float> image, uint2 at) { image[at] = 0.5; }
            [shader("compute")] void fill(uint2 at : SV_DispatchThreadID) { mark(mask, at); mark(mask, at.yx); }""")
        self.assertIn("255.0f", self.slangc("-target cuda").stdout)

    def test_a_bool_takes_four_bytes_in_hlsl(self):
        self.write("struct Door { bool open; bool locked; };\nStructuredBuffer<Door> doors;\n"
                   + KERNEL.replace("VALUE", "int(doors[0].locked)"))
        self.slangc("-target hlsl -reflection-json r.json")
        fields = json.loads(self.read("r.json"))["parameters"][0]["type"]["resultType"]["fields"]
        self.assertEqual([field["binding"]["offset"] for field in fields], [0, 4])

    def test_an_entry_point_keeps_its_name_or_gets_a_warning(self):
        self.write('[shader("compute")] void main() {}\n[shader("compute")] void tiled<let N : int>() {}')
        for target in ("metal", "cuda", "cpp"):
            done = self.slangc(f"-target {target} -entry main")
            self.assertIn("void main_0(", done.stdout)
            self.assertIn("E40100", done.stderr)
        self.assertIn("void tiled(", self.slangc("-target hlsl -entry tiled<4>").stdout)

    def test_reflection_has_hashed_strings_and_a_default_group_size(self):
        self.write("""RWStructuredBuffer<int> result;
            static const int first = getStringHash("never");
            [shader("compute")] void mark() { result[0] = first + getStringHash("abc") + getStringHash("abc"); }""")
        self.slangc("-o a.spv -reflection-json r.json")
        reflection = json.loads(self.read("r.json"))
        self.assertEqual(reflection["hashedStrings"], {"never": -985568116, "abc": 807794786})
        self.assertEqual(reflection["entryPoints"][0]["threadGroupSize"], [1, 1, 1])

    def test_vulkan_flags(self):
        self.write('[shader("vertex")] float4 move(float4 at) : SV_Position { return at; }')
        self.assertIn('"main"', self.slangc("-target spirv-asm").stdout)
        self.assert_has(self.slangc("-target spirv-asm -fvk-use-entrypoint-name -fvk-invert-y").stdout, '%move "move"', "OpFMul")

    def test_parameter_blocks_take_a_space_from_model_5_1(self):
        self.write("struct B { float x; }\nParameterBlock<B> block;\n" + KERNEL.replace("VALUE", "block.x"))
        self.assertEqual(["space1" in self.slangc(f"-target hlsl {flags}").stdout for flags in ("", "-profile sm_5_0", "-profile sm_6_0")],
                         [False, False, True])

    def test_what_is_not_supported_is_named(self):
        self.write(PLAIN)
        for flags in ("-obfuscate", "-target dxbc", "-profile nonsense", "-stage nowhere", "-O7", "-std 1999", "-lang glsl", "-entry",
                      "-warnings-disable some-name", "-fvk-b-shift 99999999999"):
            word = flags.split()[-1 if "lang" not in flags else 0]
            self.assertIn(word, self.slangc(flags, status=2).stderr)

    def test_other_compilers_get_the_flags(self):
        self.write({"main.slang": PLAIN, "bin/dxc": ECHO, "bin/nvcc": ECHO})
        self.env["PATH"] = str(self.root / "bin")
        self.assertIn("needs dxc", self.slangc("-o a.dxil", status=2).stderr)
        self.assertIn("needs nvcc", self.slangc("-o a.ptx", status=2).stderr)
        for name in ("dxc", "nvcc"):
            (self.root / "bin" / name).chmod(0o755)
        self.slangc("-target dxil -profile sm_6_2 -O0 -g -Xdxc... -Vd -WX -X. -o a.dxil")
        self.assert_has(self.read("a.dxil"), "-T cs_6_2", "-E first", "-Od -Vd -WX -Zi")
        self.slangc("-o a.ptx -capability cuda_sm_8_9 -Xnvrtc --use_fast_math")
        self.assert_has(self.read("a.ptx"), "-ptx", "-arch=compute_89 --use_fast_math")

    @unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
    def test_ptx(self):
        self.write(PLAIN)
        self.assert_has(self.slangc("-target ptx -entry first").stdout, ".entry first", "SLANG_globalParams")
        self.slangc("-o a.ptx -Xnvrtc --no-such-flag", status=1)
        self.assertFalse((self.root / "a.ptx").exists())
