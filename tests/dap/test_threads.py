"""Threads, pixels, and what a run finds."""
import json
import os
import pty
import subprocess

from debugging import Debugging
from fixture import EXECUTABLE

GROUP = """
    RWStructuredBuffer<float> output;
    groupshared float tile[16];

    [shader("compute")] [numthreads(16, 1, 1)]
    void reverse(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex)
    {
        $(first)float own = id.x * 10;
        if (lane % 2 == 1)
            $(odd)own += 1;
        $(store)tile[lane] = own;
    #ifndef RACY
        GroupMemoryBarrierWithGroupSync();
    #endif
        $(load)output[id.x] = tile[15 - lane];
    }
    """
PICTURE = """
    uniform float edge;
    uniform float time;

    [shader("fragment")]
    float4 shade(float2 uv : TEXCOORD, float4 position : SV_Position) : SV_Target
    {
        $(first)float d = edge - uv.x;
        $(root)float r = sqrt(d);
        $(last)return float4(r, time, ddx(position.x), 1);
    }

    float3 ramp(float2 p, float scale = 4) { $(ramp)return float3(p * scale, 0); }
    """


class Threads(Debugging):
    def test_a_groups_threads_are_the_debuggers(self):
        self.debug(GROUP, ["odd"], entry="reverse", thread=[19, 0, 0])
        self.assertEqual((self.thread_name(), self.number("own")), ("thread (19, 0, 0)", 190))
        threads = self.request("threads")["threads"]
        self.assertEqual([each["name"] for each in threads[:2]], ["thread (16, 0, 0) (inactive)", "thread (17, 0, 0)"])
        self.assertEqual((len(threads), self.shown("Wave")["lane"]), (16, "[-, 1, -, 3, -, 5, -, 7]"))
        self.assertEqual(self.value("(id.x + 1).quad"), "[-, 18, -, 20]")
        self.break_at("load")
        self.go()
        self.assertEqual(float(self.children(self.children(self.scope("Group memory"))["tile"])["[15]"]["value"]), 311)
        self.thread = threads[0]["id"]
        self.assertEqual((self.walk("stepBack", "stepBack")[1], self.number("own")), ("store", 160))

    def test_a_breakpoint_finds_the_thread_that_meets_it(self):
        self.debug(GROUP, [("odd", {"condition": "lane > 10"})], entry="reverse", thread=[0, 0, 0])
        self.assertEqual(self.thread_name(), "thread (11, 0, 0)")

    def test_a_step_passes_over_what_only_others_run(self):
        self.debug(GROUP, entry="reverse", thread=[2, 0, 0])
        self.assertEqual(self.walk("next", "next")[1], "store")

    def test_a_log_point_speaks_for_each_thread(self):
        self.debug(GROUP, [("odd", {"logMessage": "{lane}", "condition": "lane < 4"})], entry="reverse")
        self.assertEqual(self.adapter.output("console"), "thread (1, 0, 0): 1\nthread (3, 0, 0): 3\n")

    def test_an_access_out_of_bounds_stops(self):
        self.debug(GROUP, filters=["outOfBounds"], entry="reverse", args=["--buffer", "output=zeros:12"])
        self.assertEqual((self.where(), self.thread_name()), ("load", "thread (12, 0, 0)"))
        self.assertEqual(self.request("exceptionInfo", threadId=self.thread)["exceptionId"], "outOfBounds")
        self.assertIn("L8101", self.adapter.output("stderr"))

    def test_a_race_with_an_earlier_group_stops(self):
        self.debug("""
            RWStructuredBuffer<uint> last;
            [shader("compute")] [numthreads(1, 1, 1)]
            void mark(uint id : SV_DispatchThreadID) { $(store)last[0] = id; }
            """, stopOnEntry=False, thread=[1, 0, 0], stopOn=["race"], args=["--buffer", "last=7"])
        self.assertIn("a race: thread (1, 0, 0) writes", self.stop["text"])

    def test_pause_interrupts_the_earlier_groups(self):
        self.write("""
            RWStructuredBuffer<uint> sum;
            [shader("compute")] [numthreads(1, 1, 1)] void add() { InterlockedAdd(sum[0], 1); }
            """)
        self.connect()
        self.request("launch", program="main.slang", thread=[200_000_000, 0, 0], stopOnEntry=True)
        self.request("configurationDone")
        self.thread = 1
        self.assertEqual((self.go("pause")["reason"], self.stack()), ("pause", []))

    def test_run_on_a_terminal_gives_the_launch_of_a_race(self):
        self.write(GROUP)
        ours, theirs = pty.openpty()
        command = ["run", "main.slang", "-DRACY", "--save", "output=out.npy", "--buffer=output=zeros:16"]
        subprocess.run([EXECUTABLE, *command], cwd=self.root, stderr=theirs, check=True)
        text = os.read(ours, 1 << 16).decode()
        os.close(ours)
        os.close(theirs)
        launch = json.loads(text.partition("to debug L8106, launch: ")[2].splitlines()[0])
        self.assertEqual(self.debug({}, stopOnEntry=False, **launch)["reason"], "exception")
        self.assertEqual(self.where(), "load")
        self.assertIn(f"a race: {self.thread_name()}", text)


class Pixels(Debugging):
    def test_a_pixel_has_the_inputs_of_render(self):
        flags = ["--size", "8x4", "--set", "edge=1", "--time", "2"]
        self.debug(PICTURE, ["last"], entry="shade", pixel=[3, 2], args=flags)
        self.assertEqual(self.thread_name(), "pixel (3, 2)")
        self.assertEqual([self.number(each) for each in ["uv.x", "position.y", "time"]], [3.5 / 8, 2.5, 2])
        self.assertEqual([float(each["value"]) for each in self.children(self.evaluate("position.x.quad")).values()],
                         [2.5, 3.5, 2.5, 3.5])

    def test_a_nan_pixel_stops_at_the_line_that_made_it(self):
        launch = {"filters": ["nonFinite"], "entry": "shade", "args": ["--size", "8x4", "--set", "edge=0.375"]}
        self.assertEqual(self.debug(PICTURE, pixel=[3, 0], **launch)["reason"], "exception")
        self.assertEqual((self.where(), self.number("d")), ("root", -0.0625))
        self.assertEqual(self.debug(PICTURE, pixel=[2, 0], **launch)["event"], "exited")

    def test_a_function_of_a_coordinate(self):
        self.debug(PICTURE, function="ramp", pixel=[0, 1], args=["--size", "2x2"])
        self.assertEqual((self.where(), self.number("p.y * scale")), ("ramp", 3))

    def test_a_playground_pixel_follows_the_earlier_calls(self):
        self.debug("""
            import playground;
            import rendering;
            [playground::ZEROS(1)] RWStructuredBuffer<float> state;
            [playground::FRAME_ID] uniform int frame;
            [shader("compute")] [numthreads(1, 1, 1)] [playground::CALL(1, 1, 1)]
            void fill() { state[0] = 9; }
            [shader("compute")] [numthreads(4, 4, 1)] [playground::CALL::SIZE_OF("outputTexture")]
            void show(uint2 id : SV_DispatchThreadID) { outputTexture.Store(id, state[0] + frame); }
            """, function="show", pixel=[5, 1], frame={"number": 4}, args=["--size", "8x8"])
        self.assertEqual([self.number(each) for each in ["id.x", "id.y", "state[0]", "frame"]], [5, 6, 9, 4])
        self.assertIn("starts afresh", self.adapter.output("console"))


class Starts(Debugging):
    def test_each_lens_is_a_launch(self):
        self.serve("""
            namespace curves
            {
                // example: falloff(2) ~= 0.25
                // example: fwd_diff(falloff)(diffPair(2.0, 1.0))
                [Differentiable] float falloff(float d) { $(example)return 1 / (d * d); }
            }
            """ + GROUP.replace("\n    ", "\n            ") + PICTURE.replace("\n    ", "\n            "))
        commands = [lens["command"] for lens in self.ask_file("codeLens")]
        launches = [each["arguments"][0] for each in commands if each["command"] == "slanglens.debug"]
        self.assertEqual(self.client.request("slanglens/launches", self.at("example")), launches[:2])
        names = []
        for launch in launches:
            self.debug({}, **launch)
            names.append(self.stack()[0]["name"].split(".")[-1])
        self.assertEqual(names, ["falloff (forward sweep)", "falloff (forward mode)", "reverse", "shade"])

    def test_a_nan_that_gradcheck_found_opens_at_its_input(self):
        self.serve("""
            [Differentiable] float $(name)sinc(float x)
            {
                $(divides)let ratio = sin(x) / x;
                return x == 0 ? 1 : ratio;
            }
            """)
        argument = {"uri": self.uri(), "position": self.at("name")["position"]}
        command = {"command": "slanglens.gradcheck", "arguments": [argument]}
        findings = self.client.request("workspace/executeCommand", command)["diagnostics"]
        data = next(each["data"] for each in findings if each["code"] == "L6120")
        self.debug({}, filters=["nonFinite"], expression=data["call"], grad=True, rules=data.get("rules"))
        self.assertEqual((self.where(), self.number("x")), ("divides", 0))

    def test_a_broken_example_says_why_it_cannot_start(self):
        self.serve("// example: f(\n// example:\n[Differentiable] float f(float x) { return x; }")
        launch = self.client.request("slanglens/launches", {"textDocument": {"uri": self.uri()}})[0]
        with self.refuses("error"):
            self.debug({}, **launch)

    def test_a_finding_under_a_preview_names_its_pixel(self):
        self.serve(PICTURE)
        query = {"textDocument": {"uri": self.uri()}, "id": "", "entry": "shade", "width": 8, "height": 4}
        found = self.client.request("slanglens/render", query | {"values": {"edge": [0.375]}})["diagnostics"]
        self.assertEqual([each["data"] for each in found], [{"pixel": [3, 0], "stopOn": ["nonFinite"]}])

    def test_a_discarded_pixel_has_no_result(self):
        source = """[shader("fragment")] float4 cut(float4 at : SV_Position) : SV_Target
            { if (at.x < 1) discard; return at.x; }"""
        for x, expected in (0, "The pixel was discarded.\n"), (1, "result = (1.5, 1.5, 1.5, 1.5)\n"):
            self.debug(source, entry="cut", pixel=[x, 0], stopOnEntry=False)
            self.assertEqual(self.adapter.output("console"), expected)

    def test_an_editors_unsaved_text_and_settings_count(self):
        self.write({"main.slang": "broken", "deep/down/tools.slang": "public int twice(int n) { return 2 * n; }"})
        unsaved = {str(self.root / "main.slang"): "import tools; int f() { return twice(COUNT); }"}
        flags = ["--editor-settings", json.dumps({"slang": {"predefinedMacros": ["COUNT=4"]}})]
        editor = {"root": str(self.root), "unsaved": unsaved, "args": flags}
        self.debug({}, expression="f()", stopOnEntry=False, editor=editor)
        self.assertEqual(self.adapter.output("console"), "result = 8\n")
