"""What a host that was written for slangc's output meets: slots, names between stages, reflection and heaps."""

import json
import os
import re
import shutil
import struct
import subprocess

from fixture import Fixture

COMPUTE = '[shader("compute")] [numthreads(1, 1, 1)]\n'
BUFFER = "RWStructuredBuffer<float> result;\n"
HEAP = "-capability spvDescriptorHeapEXT"
# The numbers of SPV_EXT_descriptor_heap and of the core, since an older SPIRV-Tools cannot disassemble such a module.
DECORATE, DECORATE_ID, SAMPLED_IMAGE = 71, 332, 86
UNTYPED_VARIABLE, BUFFER_POINTER, TEXEL_POINTER, SIZE_OF = 4418, 5119, 5126, 5129
ARRAY_STRIDE, BUILT_IN, BINDING, SAMPLER_HEAP, RESOURCE_HEAP = 6, 11, 33, 5122, 5123


class Hosts(Fixture):
    def slangc(self, line, status=0):
        return self.run_command("slangc", "main.slang", *line.split(), status=status)

    def code(self, target, flags=""):
        return self.slangc(f"-target {target} {flags}").stdout

    def reflection(self, target, flags=""):
        self.slangc(f"-target {target} -o a.out -reflection-json a.json {flags}")
        return json.loads((self.root / "a.json").read_text())

    def bindings(self, target):
        return {parameter["name"]: parameter.get("binding") for parameter in self.reflection(target)["parameters"]}

    def instructions(self, flags, opcode):
        self.slangc(f"-o a.spv {flags}")
        words = [word for (word,) in struct.iter_unpack("<I", (self.root / "a.spv").read_bytes())][5:]
        found = []
        while words:
            if words[0] & 0xFFFF == opcode:
                found.append(words[1 : words[0] >> 16])
            words = words[words[0] >> 16 :]
        return found

    def test_a_push_constant_is_a_buffer_of_its_own_elsewhere(self):
        self.write(
            "struct Draw { float4 tint; };\n[vk::push_constant] Draw draw;\nfloat gain;\n"
            + BUFFER
            + COMPUTE
            + "void main() { result[0] = draw.tint.y * gain; }"
        )
        self.assertIn("ConstantBuffer<Draw> draw : register(b1)", self.code("hlsl"))
        self.assert_has(self.code("metal"), "draw [[buffer(1)]]", "result [[buffer(2)]]")
        self.assertEqual([self.bindings("cuda")[name]["offset"] for name in ("draw", "gain", "result")], [0, 8, 16])

    def test_only_a_constant_buffer_is_a_shader_record(self):
        self.write(
            "[vk::shader_record] float gain;\n" + BUFFER + '[shader("raygeneration")] void main() { result[0] = gain; }'
        )
        done = self.slangc("-target spirv-asm")
        self.assertIn("L7152", done.stderr)
        self.assertNotIn("ShaderRecordBuffer", done.stdout)
        self.assertEqual(self.bindings("spirv")["result"]["index"], 1)

    def test_a_callable_with_data_leaves_the_first_set_free(self):
        self.write(
            "struct S { float x; };\nParameterBlock<S> block;\n"
            '[shader("callable")] void main(inout S s) { s.x = block.x; }'
        )
        self.assertIn("DescriptorSet 1", self.code("spirv-asm"))

    def test_metal_matches_stages_by_semantic(self):
        self.write(
            "struct Out { float4 at : SV_Position; float3 n : Normal; float2 uv : TEXCOORD2; float fog; };\n"
            '[shader("vertex")] Out place() { Out o = {}; return o; }\n'
            '[shader("fragment")] float4 paint(float2 uv : TEXCOORD2, float3 n : NORMAL0) : '
            "SV_Target { return n.xyzz + uv.x; }"
        )
        names = [re.findall(r"user\((\w+)\)", self.code("metal", f"-entry {entry}")) for entry in ("place", "paint")]
        self.assertEqual(names, [["NORMAL", "TEXCOORD_2", "_SLANG_ATTR_2"], ["TEXCOORD_2", "NORMAL"]])

    def test_a_combined_texture_in_an_argument_buffer_holds_its_sampler(self):
        self.write(
            "struct Material { Sampler2D albedo; Sampler2D.Handle detail; float gain; };\n"
            "ParameterBlock<Material> material;\n"
            + BUFFER
            + COMPUTE
            + "void main() { result[0] = material.albedo.SampleLevel(0, 0).x + material.detail.SampleLevel(0, 0).x; }"
        )
        text = self.code("metal")
        self.assertRegex(text, r"texture2d<float> texture;\s+sampler sampler\w*;")
        self.assertNotIn("reinterpret", text)
        fields = self.reflection("metal")["parameters"][0]["type"]["elementType"]["fields"]
        self.assertEqual(
            [(f["binding"]["offset"], f["type"]["kind"]) for f in fields],
            [(0, "resource"), (16, "resource"), (32, "scalar")],
        )

    def test_on_metal_a_handle_takes_the_slot_of_its_resource(self):
        self.write(
            "struct S { StructuredBuffer<float>.Handle weights; };\nConstantBuffer<S> s;\n"
            + BUFFER
            + COMPUTE
            + "void main() { result[0] = s.weights[0]; }"
        )
        self.assert_has(self.code("metal"), "s [[buffer(0)]]", "result [[buffer(2)]]")

    def test_an_ordered_atomic_never_waits_for_the_group_on_metal(self):
        self.write(
            "RWStructuredBuffer<Atomic<uint>> count;\n"
            + COMPUTE
            + "void main(uint i : SV_GroupIndex) { if (i > 0) count[0].add(1, MemoryOrder.AcquireRelease); }"
        )
        self.assertEqual(re.findall("atomic_thread_fence|barrier", self.code("metal")), ["atomic_thread_fence"] * 2)

    def test_a_length_never_ignores_its_specialization_constant(self):
        self.write(
            "[vk::constant_id(0)] const int count = 4;\ngroupshared float all[count];\n"
            + BUFFER
            + COMPUTE
            + "void main() { all[count - 1] = 1; result[0] = all[int(result[1])]; }"
        )
        self.assertIn("OpSpecConstant", self.code("spirv-asm"))
        for target in ("hlsl", "metal", "cuda", "cpp"):
            self.assertRegex(self.slangc(f"-target {target}", status=1).stderr, "main.slang:2:.*L7155")

    def test_no_validator_refuses_a_primitives_own_values(self):
        alone = shutil.copy(os.environ["SLANGLENS"], self.root / "alone")
        for field in ("bool value : SV_CullPrimitive", "uint value : SV_ShadingRate"):
            self.write(
                f"struct V {{ float4 p : SV_Position; }}; struct P {{ {field}; }};\n"
                '[shader("mesh")] [outputtopology("triangle")] [numthreads(1, 1, 1)]\n'
                "void main(out vertices V v[3], out indices uint3 t[1], out primitives P p[1]) {\n"
                "    SetMeshOutputCounts(3, 1); v[0].p = 0; t[0] = uint3(0, 1, 2); p[0].value = true; }"
            )
            done = subprocess.run([alone, "--emit", "spirv", "main.slang"], cwd=self.root, capture_output=True)
            self.assertEqual((done.returncode, done.stdout[:4]), (0, b"\x03\x02\x23\x07"), done.stderr)

    def test_a_validator_that_is_too_old_says_so(self):
        self.write("uniform RWStructuredBuffer<float>.Handle h;\n" + COMPUTE + "void main() { h[0] = 1; }")
        # Alone in a folder, the executable has only the SPIRV-Tools that is linked in.
        alone = shutil.copy(os.environ["SLANGLENS"], self.root / "alone")
        binary, listing = (
            subprocess.run(
                [alone, "slangc", "main.slang", *HEAP.split(), "-o", name],
                cwd=self.root,
                capture_output=True,
                text=True,
            )
            for name in ("a.spv", "a.spvasm")
        )
        self.assertEqual(binary.returncode, 0)
        if listing.returncode == 0:
            self.assertEqual(binary.stderr, "")
            self.assertIn("ResourceHeapEXT", (self.root / "a.spvasm").read_text())
        else:
            self.assertIn("L7104", binary.stderr)
            self.assertIn("L7154", listing.stderr)

    def test_reflection_counts_the_elements_of_an_argument_buffer(self):
        self.write(
            "struct S { float3x3 turn; Texture2D maps[2]; Sampler2D sky; };\nParameterBlock<S> block;\n"
            + COMPUTE
            + "void main(uniform float gain, uniform StructuredBuffer<float> weights) {}"
        )
        reflection = self.reflection("metal")
        self.assertEqual(
            reflection["parameters"][0]["type"]["elementVarLayout"]["binding"],
            {"kind": "metalArgumentBufferElement", "index": 0, "count": 7},
        )
        entry = reflection["entryPoints"][0]
        self.assertEqual([owner["parameters"][1]["binding"]["index"] for owner in (entry, entry["scope"])], [1, 0])

    def test_in_hlsl_a_buffer_of_pointers_takes_no_register(self):
        self.write(
            "struct Links { float* next; };\nConstantBuffer<Links> links;\ncbuffer Rest { float gain; };\n"
            + BUFFER
            + COMPUTE
            + "void main() { result[0] = VALUE; }"
        )
        self.assertIn("register(b0)", self.code("hlsl", "-DVALUE=gain"))
        self.assertIn("L7501", self.slangc("-target hlsl -DVALUE=*links.next", status=1).stderr)

    def test_only_vulkan_has_explicit_offsets(self):
        self.write("struct S { [vk::offset(16)] float x; };\nConstantBuffer<S> s;\n" + COMPUTE + "void main() {}")
        for target, offset in (("spirv", 16), ("hlsl", 0), ("metal", 0), ("cuda", 0)):
            field = self.reflection(target)["parameters"][0]["type"]["elementType"]["fields"][0]
            self.assertEqual(field["binding"]["offset"], offset, target)

    def test_cuda_has_unsized_arrays_last(self):
        self.write(
            "Texture2D all[];\n"
            + BUFFER
            + "SamplerState state;\n"
            + COMPUTE
            + "void main() { result[0] = all[1].SampleLevel(state, 0, 0).x; }"
        )
        self.assertEqual(
            {name: at["offset"] for name, at in self.bindings("cuda").items()}, {"all": 24, "result": 0, "state": 16}
        )
        self.assertRegex(self.code("cuda"), r"result;\s+\S+ state;\s+\S+ all;")

    def test_hlsl_states_the_index_of_a_subpass_input(self):
        self.write(
            "[vk::input_attachment_index(2)] SubpassInput last;\n"
            '[shader("fragment")] float4 main() : SV_Target { return last.SubpassLoad(); }'
        )
        self.assertIn("[[vk::input_attachment_index(2)]] SubpassInput<float4> last : register(t0)", self.code("hlsl"))

    def test_reflection_says_what_the_final_code_uses(self):
        self.write(
            "[vk::binding(5)] RWStructuredBuffer<float> slopes;\n[vk::binding(5)] RWByteAddressBuffer bytes;\n"
            "Texture2D idle;\n"
            "[BackwardDerivative(back)] float weight(float x) { return x; }\n"
            "void back(inout DifferentialPair<float> x, float d) { slopes[0] = d; }\n"
            "[Differentiable] float loss(float x) { return weight(x) * 2; }\n"
            + COMPUTE
            + "void main() { let unread = idle.Load(0); var x = diffPair(1.0); bwd_diff(loss)(x, 1); }"
        )
        bindings = self.reflection("spirv")["entryPoints"][0]["bindings"]
        self.assertEqual({b["name"]: b["binding"]["used"] for b in bindings}, {"slopes": 1, "bytes": 1, "idle": 0})

    def test_reflection_names_types_and_strings_as_slangc_does(self):
        self.write(
            "namespace game { struct Box<T> { struct Lid { T size; Atomic<uint>* count; }; }; }\n"
            "ConstantBuffer<game.Box<float>.Lid> lid;\n__DynamicResource anything[];\n"
            'static const String title = "ab";\nvoid never() { printf("unreached"); }\n'
            + COMPUTE
            + "void main(uniform float first) {}"
        )
        reflection = self.reflection("spirv")
        lid, anything = (parameter["type"]["elementType"] for parameter in reflection["parameters"])
        self.assertEqual(
            (lid["name"], lid["fields"][1]["type"]["valueType"], anything["kind"]), ("Lid", "uint", "DynamicResource")
        )
        self.assertEqual(reflection["hashedStrings"].keys(), {"ab", "unreached"})
        self.assertEqual(reflection["hashedStrings"]["ab"], 97 * 65599 + 98)

    def test_an_entry_points_buffer_counts_from_its_own_first_slot(self):
        self.write("float gain;\nTexture2D all[];\n" + COMPUTE + "void main(uniform float bias) {}")
        reflection = self.reflection("hlsl", "-profile sm_6_0")
        self.assertEqual(
            reflection["entryPoints"][0]["scope"]["binding"], {"kind": "constantBuffer", "index": 0, "absoluteIndex": 1}
        )
        self.assertEqual(
            reflection["parameters"][1]["type"]["sizes"], [{"kind": "shaderResource", "value": "unbounded"}]
        )
        self.assertEqual(self.reflection("cuda")["globalScope"]["binding"]["kind"], "uniform")

    def test_descriptor_heaps(self):
        self.write(
            "struct Handles { Sampler2D.Handle sky; RWTexture2D<uint>.Handle counts; "
            "RWStructuredBuffer<float>.Handle out; };\n"
            "float fetch(Sampler2D texture) { return texture.SampleLevel(0, 0).x; }\n"
            + COMPUTE
            + "void main(uniform Handles h) { h.out[0] = fetch(h.sky); InterlockedAdd(h.counts[uint2(0)], 1); }"
        )
        decorations = [operands[1:] for operands in self.instructions(HEAP, DECORATE)]
        self.assertIn([BUILT_IN, RESOURCE_HEAP], decorations)
        self.assertIn([BUILT_IN, SAMPLER_HEAP], decorations)
        self.assertNotIn(BINDING, [decoration[0] for decoration in decorations])
        for opcode, count in (
            (UNTYPED_VARIABLE, 2),
            (SAMPLED_IMAGE, 1),
            (BUFFER_POINTER, 1),
            (TEXEL_POINTER, 1),
            (DECORATE_ID, 4),
        ):
            self.assertEqual(len(self.instructions(HEAP, opcode)), count, opcode)
        fixed = f"{HEAP} -spirv-resource-heap-stride 96 -spirv-sampler-heap-stride 48"
        strides = [operands[2] for operands in self.instructions(fixed, DECORATE) if operands[1] == ARRAY_STRIDE]
        self.assertEqual((strides.count(96), strides.count(48), self.instructions(fixed, SIZE_OF)), (3, 1, []))
        unified = f"{HEAP} -spirv-unified-descriptor-heap-stride"
        self.assertEqual(len({operands[2] for operands in self.instructions(unified, DECORATE_ID)}), 2)
        self.assertIn("exclude", self.slangc(f"{unified} -spirv-resource-heap-stride 8", status=2).stderr)

    def test_combined_textures_are_not_both_bound_and_in_a_heap(self):
        self.write(
            "Sampler2D bound;\n"
            + BUFFER
            + COMPUTE
            + "void main(uniform Sampler2D.Handle h) { result[0] = h.SampleLevel(0, 0).x + bound.SampleLevel(0, 0).x; }"
        )
        self.assertIn("L7151", self.slangc(f"-o a.spv {HEAP}", status=1).stderr)

    def test_an_invalid_module_is_never_written(self):
        self.write(
            BUFFER
            + COMPUTE
            + "void main() { float x = result[1]; result[0] = spirv_asm { result:$$float = OpIAdd $x $x }; }"
        )
        self.assertIn("L7103", self.slangc("-o a.spv", status=1).stderr)
        self.assertFalse((self.root / "a.spv").exists())
        self.assertIn("L7103", self.run_command("check", "main.slang", "--target", "spirv", status=1).stdout)
        self.slangc("-o a.spv -skip-spirv-validation")

    def test_each_target_has_its_own_profile(self):
        self.write(
            "struct S { float x; };\nParameterBlock<S> block;\n"
            + BUFFER
            + COMPUTE
            + "void main() { result[0] = block.x; }"
        )
        self.slangc("-target spirv-asm -profile spirv_1_6 -o a.spvasm -target hlsl -profile sm_5_1 -o a.hlsl")
        self.assertIn("; SPIR-V 1.6", (self.root / "a.spvasm").read_text())
        self.assertIn("space1", (self.root / "a.hlsl").read_text())

    def test_unscoped_enums(self):
        self.write(
            {
                "kinds.slang": "enum Side { Front, Back = 7 };\nenum class Mode { Slow };",
                "main.slang": "import kinds;\n"
                + BUFFER
                + COMPUTE
                + "void main() { result[0] = int(Back) + int(MODE); }",
            }
        )
        self.assertIn("E30015", self.slangc("-target hlsl -DMODE=Mode.Slow", status=1).stderr)
        self.assertIn("7.0f", self.code("hlsl", "-unscoped-enum -DMODE=Mode.Slow"))
        self.assertIn("'Slow'", self.slangc("-target hlsl -unscoped-enum -DMODE=Slow", status=1).stderr)
        self.write({"slangdconfig.json": '{"slanglens.unscopedEnums": true}'})
        self.run_command("check", "main.slang", "-DMODE=Front")

    def test_a_function_extension_is_an_experiment(self):
        self.write(
            "float twice(float x) { return 2 * x; }\n"
            "__func_extension fwd_diff(twice)(DifferentialPair<float> x) -> DifferentialPair<float> { return x; }\n"
            + BUFFER
            + COMPUTE
            + "void main() { result[0] = fwd_diff(twice)(diffPair(1.0, 1.0)).d; }"
        )
        self.assertIn("E30131", self.slangc("-target hlsl", status=1).stderr)
        self.slangc("-target hlsl -experimental-feature")

    def test_a_macro_stays_in_its_file(self):
        self.write(
            {
                "both.h": "#pragma once\n#define SHARED 40",
                "main.slang": '#include "both.h"\n#define LOCAL\nint base() { return SHARED; }',
                "next.slang": '#include "both.h"\n#ifdef LOCAL\n#error leaked\n#endif\n'
                + BUFFER
                + COMPUTE
                + "void main() { result[0] = base() + SHARED; }",
            }
        )
        self.assertIn("80.0f", self.code("hlsl", "next.slang"))

    def test_the_layout_of_values_in_a_byte_address_buffer(self):
        self.write(
            "struct S { float a; float3 b; };\nByteAddressBuffer bytes;\n"
            + BUFFER
            + COMPUTE
            + "void main() { result[0] = bytes.Load<S>(0).b.x; }"
        )
        self.assertIn("bytes[1u]", self.code("glsl"))
        for target, load in (("glsl", "bytes[4u]"), ("metal", "bytes[4u]"), ("wgsl", "bytes[4]"), ("hlsl", "(16u)")):
            self.assertIn(load, self.code(target, "-fvk-use-gl-layout"))

    def test_shifts_move_registers_too(self):
        self.write(
            "float gain;\nTexture2D near : register(t2);\nTexture2D far;\n"
            + BUFFER
            + COMPUTE
            + "void main() { result[0] = gain * near.Load(0).x * far.Load(0).x; }"
        )
        flags = "-fvk-t-shift 10 0 -fvk-bind-globals 4 2"
        registers = dict(re.findall(r"(\w+) : register\((.*)\)", self.code("hlsl", flags)))
        self.assertEqual(registers, {"globalParams": "b4, space2", "near": "t12", "far": "t10", "result": "u0"})
        self.assert_has(self.code("metal", flags), "near [[texture(12)]]", "globalParams [[buffer(4)]]")

    def test_denormals(self):
        self.write(COMPUTE + "void main() {}")
        text = self.code("spirv-asm", "-denorm-mode-fp32 ftz -denorm-mode-fp16 preserve -denorm-mode-fp64 any")
        self.assertEqual(re.findall(r"%main (Denorm.*)", text), ["DenormPreserve 16", "DenormFlushToZero 32"])
        self.assertIn("'zero'", self.slangc("-denorm-mode-fp32 zero", status=2).stderr)

    def test_glsl_images_of_any_format(self):
        self.write(
            "RWTexture2D<uint2> open;\nRWTexture2D<uint> counted;\n"
            + COMPUTE
            + "void main() { InterlockedAdd(counted[open[uint2(0)]], 1); }"
        )
        self.assertIn("rg32ui", self.code("glsl"))
        text = self.code("glsl", "-default-image-format-unknown")
        self.assert_has(
            text, "layout(binding = 0) uniform uimage2D open", "r32ui", "GL_EXT_shader_image_load_formatted"
        )

    def test_glsl_hit_objects_are_portable_unless_asked(self):
        self.write(
            '[shader("raygeneration")] void main() { RayDesc ray = {}; ReorderThread(HitObject.MakeMiss(3, ray)); }'
        )
        self.assertNotIn("NV", self.code("glsl"))
        self.assertRegex(self.code("glsl"), r"hitObjectRecordMissEXT\(\w+, 0u, 3u")
        self.assertIn("reorderThreadNV", self.code("glsl", "-capability GL_NV_shader_invocation_reorder"))

    def test_a_glsl_domain_shader_without_its_hull_shader(self):
        shader = (
            '[shader("domain")] [domain("tri")] STATED\n'
            "float4 main(float3 at : SV_DomainLocation) : SV_Position { return at.xyzz; }"
        )
        self.write(shader.replace("STATED", ""))
        self.assertIn("L7153", self.slangc("-target glsl").stderr)
        self.write(shader.replace("STATED", '[partitioning("integer")] [outputtopology("triangle_cw")]'))
        self.assertEqual(self.slangc("-target glsl").stderr, "")

    def test_a_tensor_must_have_the_size_of_its_elements(self):
        kernel = "struct S { float a, b; };\n[AutoPyBindCUDA] [CudaKernel] void fill(TensorView<ELEMENT> t) {}"
        self.write(kernel.replace("ELEMENT", "uint"))
        self.assertIn("at::ScalarType::Int, true", self.code("torch"))
        self.write(kernel.replace("ELEMENT", "S"))
        self.assertIn("a tensor of 'S'", self.slangc("-target torch", status=1).stderr)
