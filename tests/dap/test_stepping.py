"""Steps and breakpoints, forwards and backwards."""
from debugging import Debugging

CALLS = """
    float square(float v)
    {
        $(squares)float s = v * v;
        $(gives)return s;
    }

    $(header)float total(int n)
    {
        $(first)float sum = 0;
        $(blank)
        $(loop)for (int i = 0; i < n; i++)
        {
            $(adds)sum += square(i);
        }
        $(twice)sum += square(10) +
            $(rest)square(20);
        printf("sum %.0f\\n", sum);
        $(last)return sum;
    }

    float unused() { $(dead)return 1; }
    """


class Steps(Debugging):
    def test_over_in_and_out(self):
        self.assertEqual(self.debug(CALLS, expression="total(2)")["reason"], "entry")
        self.assertEqual(self.where(), "first")
        self.assertEqual(self.walk("next", "next", "next", "next", "next"), ["loop", "loop", "adds", "loop", "adds"])
        self.assertEqual(self.walk("stepIn"), ["squares"])
        self.assertEqual([frame["name"] for frame in self.stack()], ["square", "total"])
        self.assertEqual((self.where(1), self.number("v"), self.number("i", 1)), ("adds", 1, 1))
        self.assertEqual(self.walk("stepOut", "next", "stepIn", "next"), ["loop", "twice", "squares", "gives"])
        self.go("next")
        self.assertEqual(self.number("sum"), 501)
        self.assertEqual(self.adapter.output("stdout"), "")
        self.assertEqual(self.walk("next"), ["last"])
        self.assertEqual(self.adapter.output("stdout"), "sum 501\n")
        self.assertEqual(self.go("next"), {"event": "exited", "exitCode": 0})
        self.adapter.event("terminated")
        self.assertIn("result = 501", self.adapter.output("console"))

    def test_back_in_time(self):
        self.debug(CALLS, ["last"], expression="total(3)")
        self.assertEqual(self.walk("stepBack", "stepBack", "stepBack", "stepBack")[1:], ["twice", "loop", "adds"])
        self.assertEqual((self.number("i"), self.number("sum")), (2, 1))
        self.break_at("gives")
        self.assertEqual(self.go("reverseContinue")["reason"], "breakpoint")
        self.assertEqual(self.number("s"), 1)
        self.assertEqual(self.walk("stepBack", "stepBack"), ["squares", "adds"])
        self.assertEqual(self.walk("reverseContinue", "reverseContinue", "stepBack"), ["gives", "first", "first"])
        self.break_at()
        self.go()
        self.assertEqual(self.adapter.output("stdout"), "sum 505\n")

    def test_a_frame_starts_again(self):
        self.debug(CALLS, [("gives", {"condition": "v == 2"})], expression="total(3)")
        self.request("restartFrame", frameId=self.stack()[0]["id"])
        self.assertEqual((self.wait()["reason"], self.where(), self.number("v")), ("restart", "squares", 2))

    def test_the_stack_goes_through_every_kind_of_call(self):
        self.debug({"shapes.slang": """
            public interface IShape { float area(); }
            public struct Square : IShape
            {
                public float side;
                public property float doubled { get { $(getter)return side * 2; } }
                public float area() { $(method)return doubled * side; }
            }
            """, "main.slang": """
            import shapes;
            $(macro)#define MEASURE(shape) shape.area()
            float apply<F : IFunc<float, float>>(F f) { $(generic)return f(3); }
            float outer()
            {
                Square square = { 4 };
                IShape shape = square;
                $(outer)return apply((float k) =>
                    $(lambda)k * MEASURE(shape));
            }
            """}, ["getter"], expression="outer()")
        self.assertEqual([self.where(each) for each in range(6)],
                         ["getter", "method", "macro", "lambda", "generic", "outer"])
        self.assertEqual((self.number("side + 1"), self.number("doubled", 1), self.number("k", 2)), (5, 8, 3))
        self.assertEqual(self.evaluate("shape", 5)["type"], "Square")
        page = self.request("stackTrace", threadId=self.thread, startFrame=1, levels=2)
        self.assertEqual((len(page["stackFrames"]), page["totalFrames"]), (2, 6))


class Breakpoints(Debugging):
    def hits(self, expression, command="continue"):
        values = []
        while self.stop.get("reason", "").endswith("breakpoint"):
            values.append(self.number(expression))
            self.go(command)
        return values

    def test_a_line_with_no_statement_moves_or_is_refused(self):
        self.debug(CALLS, expression="total(1)")
        found = self.break_at("header", "blank", "rest", "dead")
        self.assertEqual([each.get("line") for each in found], [*map(self.line, ["first", "loop", "twice"]), None])
        self.assertEqual([each["verified"] for each in found], [True, True, True, False])
        self.assertEqual(self.go()["hitBreakpointIds"], [found[1]["id"]])

    def test_those_set_before_the_launch_are_bound_by_it(self):
        self.write(CALLS)
        self.connect()
        self.adapter.event("initialized")
        self.assertEqual(self.break_at("blank")[0]["reason"], "pending")
        self.request("configurationDone")
        self.request("launch", program="main.slang", expression="total(1)")
        bound = self.adapter.event("breakpoint")["breakpoint"]
        self.assertEqual((bound["verified"], bound["line"]), (True, self.line("loop")))
        self.assertEqual((self.wait()["reason"], self.where()), ("breakpoint", "loop"))

    def test_a_loop_head_stops_once_a_trip(self):
        self.debug(CALLS, ["loop"], expression="total(2)")
        self.assertEqual(self.hits("i"), [0, 1, 2])

    def test_conditions(self):
        self.debug(CALLS, [("adds", {"condition": "i % 3 == 1 && square(sum) >= 0"})], expression="total(8)")
        self.assertEqual(self.hits("i"), [1, 4, 7])

    def test_a_wrong_condition_stops_and_says_why(self):
        stop = self.debug(CALLS, [("adds", {"condition": "j > 1"})], expression="total(8)")
        self.assert_has(stop["description"], "j > 1", "'j'")

    def test_hit_counts(self):
        for test, trips in {"3": [2], ">= 5": [4, 5], "% 2": [1, 3, 5], "<2": [0]}.items():
            self.debug(CALLS, [("adds", {"hitCondition": test})], expression="total(6)")
            self.assertEqual(self.hits("i"), trips)

    def test_hits_keep_their_numbers_in_reverse(self):
        self.debug(CALLS, ["last"], expression="total(9)")
        self.assertFalse(self.break_at(("adds", {"hitCondition": "often"}))[0]["verified"])
        self.break_at(("adds", {"hitCondition": "% 2", "condition": "i > 2"}))
        self.go("reverseContinue")
        self.assertEqual(self.hits("i", "reverseContinue"), [8, 6, 4])

    def test_log_points(self):
        point = {"logMessage": "trip {i}: {sum * 2} {nothing", "condition": "i > 1"}
        self.assertEqual(self.debug(CALLS, [("adds", point)], expression="total(4)")["event"], "exited")
        self.assertRegex(self.adapter.output("console"), r"^trip 2: 2(\.0)? \{nothing\ntrip 3: 10(\.0)? \{nothing\n")

    def test_functions(self):
        self.debug(CALLS, expression="total(2)")
        wanted = [{"name": "square", "condition": "v > 0"}, {"name": "quare"}]
        found = self.request("setFunctionBreakpoints", breakpoints=wanted)["breakpoints"]
        self.assertEqual([each["verified"] for each in found], [True, False])
        self.assertEqual(self.go()["reason"], "function breakpoint")
        self.assertEqual(self.hits("v"), [1, 10, 20])

    def test_data(self):
        self.debug(CALLS, ["adds"], expression="total(4)")
        self.break_at("last")
        data = self.request("dataBreakpointInfo", variablesReference=self.scope()["variablesReference"], name="sum")
        self.request("setDataBreakpoints", breakpoints=[{"dataId": data["dataId"], "condition": "sum > 1"}])
        self.assertEqual(self.go()["reason"], "data breakpoint")
        self.assertEqual([self.number("sum"), self.go() and self.number("sum"), self.go() and self.number("sum")],
                         [5, 14, 514])
        self.assertEqual(self.walk("continue", "reverseContinue", "reverseContinue"), ["last", "twice", "adds"])
        self.assertEqual(self.number("sum"), 5)

    def test_lines_and_paths_are_the_clients(self):
        self.write(CALLS)
        file = self.root / "main.slang"
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
        (self.folder / "link").symlink_to(self.root)
        uri = (self.folder / "link/main.slang").as_uri()
        self.connect(linesStartAt1=False, columnsStartAt1=False, pathFormat="uri")
        self.request("launch", program=uri, expression="total(1)")
        self.request("setBreakpoints", source={"path": uri}, breakpoints=[{"line": 3}])
        self.request("configurationDone")
        self.wait()
        frame = self.stack()[0]
        self.assertEqual((frame["source"]["path"], frame["line"], frame["column"]), (uri, 3, 4))
