"""`slanglens run`: files, uniforms and textures, on the processor and on a Vulkan device."""

import struct

from arrays import OnDevice, npy, png, read_npy, read_png

MAIN = '[shader("compute")] [numthreads(2, 1, 1)] void main(uint id : SV_DispatchThreadID)'
COPY = "StructuredBuffer<%s> from; RWStructuredBuffer<%s> to;\n" + MAIN + " { to[id] = from[id]; }"
SAMPLE = """
    Texture2D<float4> image; SamplerState state; RWStructuredBuffer<float4> result;
    uniform float2 at; uniform float level;
    [numthreads(1, 1, 1)] void main() { result[0] = image.SampleLevel(state, at, level); }
    """


class Running(OnDevice):
    def result(self, flags, count):
        self.call("run", f"{flags} --buffer result=zeros:{count} --save result=result.npy")
        return read_npy(self.get("result.npy"))[2]

    def test_an_array_gets_the_padding_and_the_type_of_its_buffer(self):
        self.write(COPY % ("float3", "float3"))
        numbers = [1, 2, 3, 4, 5, 6]
        for data in (
            npy((2, 3), numbers),
            npy((6,), numbers, "<i8"),
            npy((2, 3), numbers, ">f8"),
            npy((2, 3), [1, 4, 2, 5, 3, 6], "<f2", fortran=True),
        ):
            self.put("in.NPY", data)
            self.call("run", "--buffer from=@in.NPY --buffer to=zeros:2 --save to=out.npy --save to=out.bin")
            self.assertEqual(read_npy(self.get("out.npy")), ("<f4", (2, 3), numbers))
            self.assertEqual(struct.unpack("8f", self.get("out.bin")), (1, 2, 3, 0, 4, 5, 6, 0))

    def test_a_matrix_goes_by_rows(self):
        self.write(
            "StructuredBuffer<float2x2> from; RWStructuredBuffer<float> result;\n"
            + MAIN
            + "{ result[id] = from[0][0][id]; }"
        )
        self.put("in.npy", npy((1, 2, 2), [1, 2, 3, 4]))
        self.assertEqual(self.result("--buffer from=@in.npy", 2), [1, 2])

    def test_a_byte_address_buffer_takes_an_array_as_it_is(self):
        self.write("RWByteAddressBuffer data;\n" + MAIN + " { data.Store(4 * id, data.Load<float>(4 * id) / 4); }")
        self.put("in.npy", npy((1, 2), [1, 2]))
        self.call("run", "--buffer data=@in.npy --save data=out.npy")
        self.assertEqual(read_npy(self.get("out.npy")), ("<f4", (1, 2), [0.25, 0.5]))

    def test_a_wide_integer_keeps_its_bits(self):
        self.write(COPY % ("int64_t", "int64_t"))
        self.assertEqual(self.call("run", "--buffer from=9007199254740993,-1").stdout, "to: 9007199254740993 -1\n")

    def test_uniforms_of_each_kind(self):
        self.write("""
            struct Light { float power; float3 colour; StructuredBuffer<float> weights; }
            struct Push { int count; float* numbers; }
            uniform float loose;
            ParameterBlock<Light> light;
            [vk::push_constant] ConstantBuffer<Push> pushed;
            cbuffer Camera { bool isOn; float2x2 turn; }
            [SpecializationConstant] const int mode = 7;
            [SpecializationConstant] const int kept = 8;
            RWStructuredBuffer<float> result;
            [numthreads(1, 1, 1)] void main() {
                float all[] = { loose, light.power, light.colour.y, light.weights[1], pushed.count, pushed.numbers[1],
                                isOn ? 1 : 0, turn[0][1], mode, kept };
                for (int i = 0; i < 10; i++) result[i] = all[i];
            }
            """)
        flags = (
            "--set loose=0.5f --set power=2 --set light.colour=#00ff00 --buffer light.weights=0,3"
            " --set pushed.count=-4 "
            "--buffer pushed.numbers=0,5 --set isOn=true --set turn=[[0,6],[0,0]] --set mode=9"
        )
        self.assertEqual(self.result(flags, 10), [0.5, 2, 1, 3, -4, 5, 1, 6, 9, 8])

    def test_a_parameter_of_the_entry_point(self):
        self.write(
            "[numthreads(1, 1, 1)] void main(uniform float2 by, uniform RWStructuredBuffer<float> result)"
            "{ result[0] = by.y; }"
        )
        self.assertEqual(self.result("--set by=3", 1), [3])

    def test_a_sampler_is_linear_and_repeats_unless_set(self):
        self.write(SAMPLE)
        self.put("in.png", png(2, 3, [255, 0, 0, 0, 0, 255]))
        for flags, colour in (
            ("--set at=0,0", [0.5, 0, 0.5, 1]),
            ("--set state=clamp", [1, 0, 0, 1]),
            ("--set at=0.55,0 --set state=nearest", [0, 0, 1, 1]),
            ("--set at=0.25,0 --set level=1", [0.5, 0, 0.5, 1]),
            ("--set at=0.25,0 --set level=1 --set image=levels:1", [1, 0, 0, 1]),
            ("--set at=5,5 --set state=border,white", [1, 1, 1, 1]),
        ):
            self.assert_near(self.result(f"--texture image=in.png {flags}", 1), colour, 0.01)
        self.put("mask.npy", npy((1, 1), [True], "|b1"))
        self.assertEqual(self.result("--texture image=mask.npy", 1)[0], 1)
        self.put("in.png", png(1, 1, [188]))
        self.assert_near(self.result("--texture image=in.png --set image=srgb8_alpha8", 1), [0.5, 0.5, 0.5, 1], 0.01)
        self.assertIn("L8308", self.call("run", "").stderr)

    def test_textures_of_other_shapes(self):
        self.write("""
            Texture3D<float> volume; TextureCube<float> cube; Texture2DArray<int2> layers; Buffer<float> line;
            Texture2D<float> depth; SamplerState state; SamplerComparisonState test; RWStructuredBuffer<float> result;
            [numthreads(1, 1, 1)] void main() {
                result[0] = volume[uint3(2, 0, 1)]; result[1] = layers[uint3(0, 0, 1)].y; result[2] = line[1];
                result[3] = cube.SampleLevel(state, float3(0, -1, 0), 0);
                result[4] = depth.SampleCmpLevelZero(test, float2(0.5), 0.75);
            }
            """)
        files = {
            "volume": npy((2, 1, 3), range(6)),
            "cube": npy((6, 1, 1), range(6)),
            "layers": npy((2, 1, 1, 2), [1, 2, 3, -4], "<i8"),
            "depth": npy((1, 1), [0.5]),
        }
        for name, data in files.items():
            self.put(f"{name}.npy", data)
        flags = " ".join(f"--texture {name}={name}.npy" for name in files)
        self.assertEqual(
            self.result(f"{flags} --buffer line=7,8 --set test=greater --set state=nearest", 5), [5, -4, 8, 3, 1]
        )

    def test_a_texture_goes_to_each_kind_of_file_and_back(self):
        self.write(
            "Texture2D<float4> from; RWTexture2D<float4> to;\n" + MAIN + " { to[uint2(id, 0)] = from[uint2(id, 0)]; }"
        )
        numbers = [0.2, 0.4, 0.6, 1] * 2
        self.put("first.npy", npy((1, 2, 4), numbers))
        for extension in ("png", "jpg", "hdr", "exr", "npy", "bin"):
            self.call("run", f"--texture from=first.npy --save to=between.{extension}")
            self.call("run", f"--texture from=between.{extension} --set from=2x1 --save to=last.npy")
            _, shape, found = read_npy(self.get("last.npy"))
            self.assertEqual(shape, (1, 2, 4))
            self.assert_near(found, numbers, 0.01)
        self.assertEqual(read_png(self.get("between.png")), (2, [51, 102, 153, 255] * 2))

    def test_random_inputs_depend_on_the_seed_and_leave_what_is_given(self):
        self.write("""
            struct Item { float weight; int count; }
            StructuredBuffer<Item> items; uniform Item own; RWStructuredBuffer<float> result;
            [numthreads(1, 1, 1)] void main() {
                result[0] = items[999].weight; result[1] = items[5].count;
                result[2] = own.weight; result[3] = own.count;
            }
            """)
        first, again, other = (self.result(f"--random {seed} --set own.count=9", 4) for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertTrue(0 < first[0] < 1 and first[1] in (1, 2, 3) and 0 < first[2] < 1 and first[3] == 9, first)
        self.assertTrue(first[0] != other[0] and first[2] != other[2], other)

    def test_an_image_as_a_buffer(self):
        self.write(COPY % ("float", "float"))
        self.put("in.png", png(2, 1, [51, 255]))
        self.call("run", "--buffer from=@in.png --buffer to=zeros:1x2 --save to=out.png")
        self.assertEqual(read_png(self.get("out.png")), (2, [51, 51, 51, 255, 255, 255, 255, 255]))


class RunningOnVulkan(Running):
    device = "vulkan"

    def test_a_missing_device(self):
        self.write(COPY % ("float", "float"))
        self.env["VK_ICD_FILENAMES"] = str(self.root / "no driver.json")
        self.assertIn("there is no Vulkan device", self.call("run", "", status=2).stderr)

    def test_a_lost_device(self):
        self.write("uniform uint64_t address;\n" + MAIN + " { *(float*)address = 1; }")
        self.assertIn("the Vulkan device was lost", self.call("run", "--set address=64", status=2).stderr)

    def test_what_a_device_cannot_do_is_said(self):
        self.write("RWStructuredBuffer<int> to;\n" + MAIN + ' { to[id] = 1; printf("a"); }')
        self.assert_has(self.call("run", "").stderr, "L8312", "L8313")
        self.write("uniform DescriptorHandle<RWStructuredBuffer<int>> to;\n" + MAIN + " { to[id] = 1; }")
        self.assertIn("cannot bind", self.call("run", "", status=2).stderr)


class Tensors(OnDevice):
    def test_a_kernel_forward_and_backward(self):
        self.write("""
            [AutoPyBindCUDA] [CudaKernel] [Differentiable]
            void square(DiffTensorView input, DiffTensorView output) {
                uint2 at = cudaThreadIdx().xy + cudaBlockIdx().xy * cudaBlockDim().xy;
                if (at.x >= input.size(0) || at.y >= input.size(1)) return;
                output[at] = input[at] * input[at];
            }
            """)
        self.put("in.npy", npy((2, 3), range(6)))
        self.put("ones.npy", npy((2, 3), [1] * 6))
        given = "--groups 2,3 --buffer input.primal=@in.npy --buffer output.primal=zeros:2x3"
        self.call("run", f"--function square {given} --save output.primal=out.npy")
        self.assertEqual(read_npy(self.get("out.npy")), ("<f4", (2, 3), [0, 1, 4, 9, 16, 25]))
        given = given.replace("--groups 2,3", "--groups 1,3 --group-size 2")
        given += " --buffer output.diff=@ones.npy"
        self.call("run", f"--function bwd_diff(square) {given} --save input.diff=out.npy")
        self.assertEqual(read_npy(self.get("out.npy")), ("<f4", (2, 3), [0, 2, 4, 6, 8, 10]))
        refusal = self.call("run", "--function square --buffer input=1,2", status=2).stderr
        self.assertIn("'input.primal' and 'input.diff'", refusal)


class Vertices(OnDevice):
    def test_inputs_and_outputs_are_buffers(self):
        self.write("""
            struct Out { float4 at : SV_Position; int index; }
            uniform float scale;
            [shader("vertex")] Out main(float2 corner, uint id : SV_VertexID) {
                return { float4(corner * scale, 0, 1), id };
            }
            """)
        printed = self.call("run", "--buffer corner=1,2,3,4 --set scale=2").stdout
        self.assertEqual(printed, "out.at: 2.0 4.0 0.0 1.0 6.0 8.0 0.0 1.0\nout.index: 0 1\n")


class Warnings(OnDevice):
    def test_raw_bytes_that_end_inside_an_element(self):
        self.write(COPY % ("float3", "float3"))
        self.put("in.bin", bytes(24))
        self.assertIn("24 bytes for 'from' end inside an element", self.call("run", "--buffer from=@in.bin").stderr)
        self.put("in.bin", bytes(32))
        self.assertEqual(self.call("run", "--buffer from=@in.bin").stderr, "")

    def test_an_offset_that_does_not_suit_its_type(self):
        self.write(
            "RWByteAddressBuffer data; uniform uint step;\n"
            + MAIN
            + "{ data.Store(step * id, 1); data.Store(18 + 2 * id, half(1)); }"
        )
        said = self.call("run", "--set step=6").stderr
        self.assertIn("L8109]: thread (1, 0, 0) uses byte 6 of 'data', which is no multiple of 4", said)
        self.assertEqual(self.call("run", "--set step=4").stderr, "")
        self.assertEqual(self.call("run", "--set step=6 --no-checks").stderr, "")


class BadInput(OnDevice):
    def refusal(self, flags):
        message = self.call("run", flags + " --save result=kept", status=2).stderr
        self.assertEqual(self.get("kept"), b"old")
        return message

    def setUp(self):
        super().setUp()
        self.put("kept", b"old")

    def test_a_file_that_is_broken_or_does_not_fit(self):
        self.write("StructuredBuffer<int3> points;" + SAMPLE)
        image = png(2, 3, range(12))
        for name, data, flag, said in (
            ("a.npy", npy((2, 3), range(5)), "buffer", "has 24 bytes, but 20 follow"),
            ("a.npy", npy((3, 2), range(6)), "buffer", "its shape is (3, 2)"),
            ("a.npy", npy((3,), [1, 2.5, 3]), "buffer", "2.5 does not fit"),
            ("a.npy", npy((2**40, 2**40), []), "buffer", "but 0 follow"),
            ("a.npy", b"PK\3\4 an archive", "buffer", "use numpy.save"),
            ("a.npy", b"", "buffer", "not a NumPy array"),
            ("a.npy", npy((1, 1, 1, 1), [0]), "texture", "needs 2 sizes"),
            ("a.npy", npy((0, 4), []), "texture", "must be from 1"),
            ("a.png", image[:-20], "texture", "ends early"),
            ("a.png", image[:45] + b"?" + image[46:], "texture", "checksum"),
            ("a.exr", b"v/1\1\2\0\0\0 and no more", "texture", "broken"),
            ("a.jpg", b"<html>", "texture", "not a PNG"),
            ("a.bin", b"1234", "texture", "raw bytes need a size"),
        ):
            self.put(name, data)
            self.assertIn(
                said, self.refusal(f"--buffer points=@{name}" if flag == "buffer" else f"--texture image={name}")
            )

    def test_another_format_is_raw_bytes_with_a_warning(self):
        self.write(COPY % ("uint", "uint"))
        self.put("in.csv", b"1,2\n")
        self.assertIn("'in.csv' is taken as raw bytes", self.call("run", "--buffer from=@in.csv").stderr)

    def test_a_wrong_name_or_value(self):
        self.write(SAMPLE)
        for flags, said in (
            ("--set ta=1", "no parameter 'ta'; it has"),
            ("--set at=1,2,3", "takes 2 numbers, and not 3"),
            ("--set level=a", "'a' is not a number"),
            ("--set state=blurry", "'blurry' is not"),
            ("--texture at=main.slang", "no texture 'at'"),
            ("--texture image=none.png", "cannot read"),
            ("--set image=99999x1", "must be from 1"),
            ("--set image=1x1,r8ui", "does not hold"),
            ("--buffer result=zeros:99999999999", "4 GiB"),
            ("--texture image=kept", "would replace"),
        ):
            self.assertIn(said, self.refusal(flags))
