"""Which parameter gets which place, and which entry points are held to their stages. The values are slangc's."""

import json

from fixture import Fixture

COMPUTE = '[shader("compute")] [numthreads(1, 1, 1)]\n'


class Order(Fixture):
    def slangc(self, line, status=0):
        return self.run_command("slangc", "main.slang", *line.split(), status=status)

    def reflection(self, flags="-target spirv"):
        self.messages = self.slangc(f"{flags} -o a.out -reflection-json a.json").stderr
        return json.loads((self.root / "a.json").read_text())

    def places(self, flags="-target spirv"):
        parameters = self.reflection(flags)["parameters"]
        return {each["name"]: (each["binding"].get("space", 0), each["binding"]["index"]) for each in parameters}

    def test_namespaces_and_imports_come_breadth_first(self):
        self.write(
            {
                "main.slang": "import first;\nimport second;\n"
                "namespace A { namespace B { Texture2D inner; } Texture2D outer; }\nTexture2D top;\n"
                + COMPUTE
                + "void main() {}",
                "first.slang": "import deep;\nTexture2D ofFirst;",
                "second.slang": "Texture2D ofSecond;",
                "deep.slang": "Texture2D ofDeep;",
            }
        )
        places = self.places()
        self.assertEqual(sorted(places, key=places.get), ["top", "outer", "inner", "ofFirst", "ofSecond", "ofDeep"])

    def test_with_shifts_a_register_needs_one_of_its_own(self):
        resources = "Texture2D image : register(t3);\nSamplerState filtering : register(s7);\n"
        self.write(resources + COMPUTE + "void main() {}")
        self.assertEqual(self.places(), {"image": (0, 3), "filtering": (0, 7)})
        self.assertEqual(self.places("-target spirv -fvk-t-shift 10 0"), {"image": (0, 13), "filtering": (0, 0)})
        self.assert_has(self.messages, "L7156", "'filtering'")

    def test_the_register_of_an_entry_points_parameter_is_ignored_with_a_warning(self):
        self.write(COMPUTE + "void main(uniform RWStructuredBuffer<float> result : register(u5)) { result[0] = 1; }")
        done = self.slangc("-target hlsl -entry main")
        self.assertIn("register(u0)", done.stdout)
        self.assertIn("L7156", done.stderr)

    def test_a_stage_from_the_command_line_is_checked(self):
        self.write("float4 main(float4 at : SV_Position) : SV_Position { return at; }")
        self.assertIn("E30702", self.slangc("-target spirv -entry main -stage vertex", status=1).stderr)
        self.write("float4 main(out float2 clip : SV_ClipDistance) : SV_Position { clip = 0; return 0; }")
        self.assertIn("E30701", self.slangc("-target spirv -entry main -stage vertex", status=1).stderr)

    def test_only_the_named_entry_point_is_checked(self):
        bad = '[shader("vertex")] float4 bad(float4 at : SV_Position) : SV_Position { return at; }'
        self.write(COMPUTE + "void good() {}\n" + bad)
        self.slangc("-target spirv -entry good -o a.spv")
        self.assertIn("E30702", self.slangc("-target spirv -entry bad", status=1).stderr)
        checked = self.run_command("check", "main.slang", "--target", "spirv", status=1)
        self.assertEqual(checked.stdout.count("E30702"), 1)

    def test_mesh_outputs_must_be_declared_alike(self):
        source = (
            "struct V { float4 at : SV_Position; };\nvoid fill(out vertices V all[3%s]) { all[0].at = 1; }\n"
            '[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]\n'
            "void main(OutputVertices<V, 3> all, OutputIndices<uint3, 1> corners) { fill(all); }"
        )
        self.write(source % "")
        self.assertIn("E30019", self.slangc("-target spirv", status=1).stderr)
        self.write(source % "u")
        self.slangc("-target spirv -o a.spv")

    def test_reflection_of_inputs(self):
        self.write(
            "struct Pair { float a; float b; };\n"
            '[shader("fragment")] float4 main(Pair pair : TEXCOORD2, uint index : SV_SampleIndex) : SV_Target\n'
            "{ return pair.a + pair.b + index; }"
        )
        entry = self.reflection()["entryPoints"][0]
        fields = entry["parameters"][0]["type"]["fields"]
        self.assertEqual([(f["semanticName"], f["semanticIndex"]) for f in fields], [("TEXCOORD", 2), ("TEXCOORD", 3)])
        self.assertTrue(entry["usesAnySampleRateInput"])
