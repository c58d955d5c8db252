"""The flags of `slanglens slangc` that change what a module asks of a device or of its host."""

import re
import struct

from fixture import Fixture

COMPUTE = '[shader("compute")] [numthreads(2, 2, 1)]\n'
BUFFER = "RWStructuredBuffer<float> result;\n"
DISCARD = '[shader("fragment")] float4 main(float4 at : SV_Position) : SV_Target { if (at.x < 1) discard; return at; }'
HITS = """RaytracingAccelerationStructure scene;
    struct Load { float t; };
    [shader("raygeneration")] void main() {
        Load load = { 0 };
        RayDesc ray = { float3(0), 0, float3(0, 0, 1), 9 };
        HitObject hit = MAKE;
        ReorderThread(hit);
    }"""


class Devices(Fixture):
    def slangc(self, line, status=0):
        return self.run_command("slangc", "main.slang", *line.split(), status=status)

    def assembly(self, flags=""):
        return self.slangc(f"-target spirv-asm {flags}").stdout

    def instructions(self, flags=""):
        self.slangc(f"-o a.spv {flags}")
        words = [word for (word,) in struct.iter_unpack("<I", (self.root / "a.spv").read_bytes())][5:]
        found = {}
        while words:
            found[words[0] & 0xFFFF], words = words[1 : words[0] >> 16], words[words[0] >> 16 :]
        return found

    def test_the_version_follows_the_profile(self):
        self.write(
            "struct S { float a[2]; float2x2 m; float3 v; };\nRWStructuredBuffer<S> all;\n"
            "RWTexture2D<float4> images[];\n"
            + COMPUTE
            + "void main(uint i : SV_GroupIndex) { S a = all[0], b = all[1];"
            "all[i] = select(i > 1, a, b);"
            "images[NonUniformResourceIndex(i)][uint2(0)] = i > 2 ? a.v.xyzz : b.v.xxyy; }"
        )
        for flags, version in (
            ("", 5),
            ("-profile sm_5_0", 0),
            ("-profile cs_6_0", 3),
            ("-profile sm_6_6", 4),
            ("-profile glsl_450+spirv_1_6", 6),
            ("-capability spirv_1_3", 5),
            ("-capability spirv_1_6", 6),
            ("-profile sm_6_0 -capability spvRayTracingKHR", 4),
        ):
            self.assertIn(f"; SPIR-V 1.{version}", self.assembly(flags), flags)
        self.assertIn("SPV_EXT_descriptor_indexing", self.assembly("-profile spirv_1_3"))
        self.assertNotIn("SPV_EXT_descriptor_indexing", self.assembly())

    def test_a_glsl_profile_may_name_the_stage(self):
        self.write("float4 main() : SV_Target { return 1; }")
        for profile in ("glsl_fragment", "glsl_fragment_450"):
            self.assertIn("OpEntryPoint Fragment", self.assembly(f"-profile {profile}"))

    def test_the_version_rises_with_a_warning(self):
        self.write(BUFFER + COMPUTE + "void main() { result[0] = WaveActiveSum(result[1]); }")
        done = self.slangc("-target spirv-asm -profile spirv_1_0")
        self.assertIn("; SPIR-V 1.3", done.stdout)
        self.assertIn("L7150", done.stderr)

    def test_unknown_names_are_errors(self):
        self.write(DISCARD)
        for flags, name in (
            ("-capability vk_mem_modell", "vk_mem_modell"),
            ("-profile sm_6_0+fast", "fast"),
            ("-profile ps_9_9", "ps_9_9"),
            ("-fp-mode exact", "exact"),
            ("-source-embed-style u9", "u9"),
            ("-source-embed-name a;b", "a;b"),
        ):
            self.assertIn(f"'{name}'", self.slangc(flags, status=2).stderr)

    def test_discard_demotes_where_the_device_can(self):
        self.write(DISCARD)
        self.assertIn("OpKill", self.assembly())
        self.assertIn("OpDemoteToHelperInvocation", self.assembly("-profile spirv_1_6"))
        self.assert_has(
            self.assembly("-capability spvDemoteToHelperInvocation"), "OpDemote", "SPV_EXT_demote_to_helper_invocation"
        )

    def test_other_commands_and_settings_take_a_profile(self):
        self.write(DISCARD)
        emit = ("--emit", "spirv-asm", "main.slang")
        self.assert_has(
            self.run_command(*emit, "--target-profile", "spirv_1_6", "--capability", "vk_mem_model").stdout,
            "OpDemote",
            "Logical Vulkan",
        )
        self.assertIn("'nope'", self.run_command("check", "--capability", "nope", status=2).stderr)
        self.write(
            {"slangdconfig.json": '{"slanglens.targetProfile": "sm_6_0", "slanglens.capabilities": ["vk_mem_model"]}'}
        )
        self.assert_has(self.run_command(*emit).stdout, "; SPIR-V 1.3", "Logical Vulkan")

    def test_slangc_reads_no_settings_file(self):
        self.write(
            {
                "main.slang": "#ifdef EDITOR\n#error leaked\n#endif\n" + DISCARD,
                "slangdconfig.json": '{"slang.predefinedMacros": ["EDITOR"]}',
            }
        )
        self.slangc("-target hlsl")
        self.run_command("check", "main.slang", status=1)

    def test_the_memory_model(self):
        self.write(
            "globallycoherent RWStructuredBuffer<uint> flag;\ngloballycoherent RWTexture2D<float> image;\n"
            "groupshared uint all[4];\n"
            + COMPUTE
            + "void main(uint i : SV_GroupIndex) { all[i] = flag[0]; GroupMemoryBarrierWithGroupSync();"
            "flag[i] = all[3 - i]; image[uint2(i)] += 1; }"
        )
        self.assert_has(self.assembly(), "GLSL450", "Coherent")
        text = self.assembly("-capability vk_mem_model")
        self.assert_has(
            text,
            "Logical Vulkan",
            "MakePointerVisible",
            "MakePointerAvailable",
            "MakeTexelVisible",
            "MakeTexelAvailable",
        )
        self.assertNotIn("Coherent", text)
        self.assertRegex(text, r"OpControlBarrier .* %uint_24840")

    def test_the_set_of_descriptor_handles(self):
        self.write("uniform RWStructuredBuffer<float>.Handle handle;\n" + COMPUTE + "void main() { (*handle)[0] = 1; }")
        self.assertIn("DescriptorSet 7", self.assembly("-bindless-space-index 7"))

    def test_portable_extensions_come_first(self):
        self.write(BUFFER + COMPUTE + "void main(uint i : SV_GroupIndex) { result[i] = ddy(result[i]); }")
        self.assertIn("SPV_KHR_compute_shader_derivatives", self.assembly())
        self.write(HITS.replace("MAKE", "HitObject.TraceRay(scene, 0, 1, 0, 0, 0, ray, load)"))
        self.assert_has(self.assembly(), "SPV_EXT_shader_invocation_reorder", "OpHitObjectTraceRayEXT")
        self.assertIn("OpHitObjectTraceRayNV", self.assembly("-capability spvShaderInvocationReorderNV"))
        self.write(HITS.replace("MAKE", "HitObject.MakeMiss(1, ray)"))
        record_miss_ext, record_miss_nv = 5305, 5263
        self.assertEqual(len(self.instructions()[record_miss_ext]), 7)
        self.assertEqual(len(self.instructions("-capability spvShaderInvocationReorderNV")[record_miss_nv]), 6)

    def test_a_primitive_index_needs_no_geometry_stage(self):
        self.write(BUFFER + '[shader("intersection")] void main() { result[0] = PrimitiveIndex(); }')
        self.assertNotIn("Capability Geometry", self.assembly())

    def test_the_restrictive_check(self):
        self.write(BUFFER + COMPUTE + "void main() { result[0] = WaveActiveSum(result[1]); }")
        check = "-o a.spv -restrictive-capability-check -profile spirv_1_5"
        self.assertIn("E41013", self.slangc(check, status=1).stderr)
        self.slangc(check + "+spvGroupNonUniformArithmetic")

    def test_debug_information(self):
        self.write(
            BUFFER + "struct Sums { float all[3]; };\n" + COMPUTE + "void main(uint i : SV_GroupIndex) {\n"
            "Sums sums = {}; for (int k = 0; k < i; k++) sums.all[k] += k; // A remark.\nresult[0] = sums.all[i]; }"
        )
        text = self.assembly("-g")
        self.assert_has(
            text,
            "A remark.",
            '"sums_all"',
            '"k"',
            " DebugFunction ",
            "DebugDeclare",
            "DebugLine",
            "DebugEntryPoint",
            "DebugGlobalVariable",
        )
        self.assertNotIn("DebugFunction", self.assembly("-g1"))
        self.write(DISCARD + "// " + "é" * 150000)
        self.assertIn("DebugSourceContinued", self.assembly("-g"))

    def test_debug_information_has_unused_locals_and_aliases(self):
        self.write(
            BUFFER + COMPUTE + "void main() { let twice = result[1] * 2; let alias = twice; let unused = twice + 1;\n"
            "result[0] = alias; }"
        )
        text = self.assembly("-g")
        self.assert_has(text, '"twice"', '"alias"', '"unused"')
        self.assertEqual(text.count(" DebugValue "), 3)
        self.assertNotIn("unused", self.assembly("-g1"))

    def test_precise_arithmetic(self):
        self.write(BUFFER + COMPUTE + "void main() { result[0] = result[1] * result[2] + result[3]; }")
        self.assertEqual([self.assembly(flags).count("NoContraction") for flags in ("", "-fp-mode precise")], [0, 2])

    def test_zero_initialize(self):
        self.write(
            BUFFER
            + "struct S { float a; float b = 3; };\nstatic S lasting;\n"
            + COMPUTE
            + "void main() { float x; S local[2]; static S kept; result[0] = 700 + x + local[1].a + local[1].b;"
            "result[1] = lasting.b; result[2] = kept.b; }"
        )
        done = self.slangc("-target hlsl -zero-initialize")
        self.assertIn("703", done.stdout)
        self.assertEqual(len(re.findall(r"\b3\.0", done.stdout)), 2)
        self.assertEqual(done.stderr, "")

    def test_specialize(self):
        self.write(
            BUFFER
            + "interface IValue { static float get(); }\nstruct Many : IValue { static float get() { return 100; } }\n"
            + COMPUTE
            + "void main<T : IValue, let N : int>() { result[0] = T.get() + N; }"
        )
        self.assertIn("123", self.slangc("-target hlsl -entry main -specialize Many -specialize 23").stdout)
        self.assertIn('"main"', self.assembly("-entry main -specialize Many -specialize 23 -fvk-use-entrypoint-name"))

    def test_preserve_params(self):
        self.write("Texture2D idle;\n" + DISCARD)
        for target in ("spirv-asm", "glsl", "hlsl", "wgsl"):
            self.assertEqual(
                ["idle" in self.slangc(f"-target {target} {flags}").stdout for flags in ("", "-preserve-params")],
                [False, True],
                target,
            )

    def test_a_dynamic_resource_is_not_preserved(self):
        self.write("__DynamicResource untyped[];\nTexture2D idle;\n" + DISCARD)
        self.assertIn("idle", self.assembly("-preserve-params"))

    def test_unknown_formats(self):
        self.write(
            'RWTexture2D<uint> guessed;\n[format("rg8ui")] RWTexture2D<uint2> named;\n'
            + COMPUTE
            + "void main() { guessed[uint2(0)] = 1; named[uint2(0)] = 2; }"
        )
        self.assertIn("R32ui", self.assembly())
        text = self.assembly("-default-image-format-unknown")
        self.assertIn("Rg8ui", text)
        self.assertNotIn("R32ui", text)

    def test_user_types(self):
        self.write("StructuredBuffer<float3> points;\nTexture2DArray layers;\nTextureCube skies[2];\n" + DISCARD)
        self.assertNotIn("GOOGLE", self.assembly("-preserve-params"))
        self.assert_has(
            self.assembly("-preserve-params -fspv-reflect -profile spirv_1_3"),
            '"structuredbuffer:<vector<float,3>>"',
            '"texture2darray"',
            '"array:<TextureCube,2>"',
        )

    def test_the_reciprocal_of_w(self):
        self.write(DISCARD)
        self.assertEqual(["OpFDiv" in self.assembly(flags) for flags in ("", "-fvk-use-dx-position-w")], [False, True])

    def test_embedding(self):
        self.write(DISCARD)
        self.slangc("-o a.spv")
        module = (self.root / "a.spv").read_bytes()
        for style, width in (("default", 4), ("u8", 1), ("u16", 2), ("u64", 8)):
            self.slangc(f"-o b.spv -source-embed-style {style} -source-embed-name shade -source-embed-language c")
            header = (self.root / "b.spv.h").read_text()
            held = b"".join(int(number, 16).to_bytes(width, "little") for number in re.findall(r"0x\w+", header))
            self.assertEqual(held[: len(module)], module)
            self.assert_has(header, " shade[]", f"shade_sizeInBytes = {len(module)};")
        self.assert_has(
            self.slangc("-target glsl -source-embed-style text").stdout, "const char data[]", '"#version 460\\n"'
        )
