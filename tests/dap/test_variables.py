"""Variables, watches, and setting values."""
from debugging import Debugging

KINDS = """
    enum Mode { Flat, Glossy }
    interface ILight { float power(); }
    struct Sun : ILight { float watts; float power() { return watts * 2; } }
    struct Hit { float3 normal; Mode mode; private int secret; __init() { normal = float3(0, 1, 2); secret = 7; } }
    namespace tools { float triple(float x) { return 3 * x; } }
    static int calls = 0;
    uniform float gain;
    StructuredBuffer<float> samples;
    int countCalls() { return calls; }
    float gained(float x) { return gain * x; }

    T sum<T : __BuiltinFloatingPointType, let N : int>(T items[N], StructuredBuffer<float> more)
    {
        T total = T(0);
        for (int i = 0; i < N; i++) total += items[i];
        $(generic)return total;
    }

    float all(int n)
    {
        $(hit)Hit hit = Hit();
        hit.mode = Mode.Glossy;
        Sun sun = { 5 };
        ILight light = sun;
        float2x2 m = float2x2(1, 2, 3, 4);
        Optional<int> some = n;
        Optional<int> nothing = none;
        $(array)float list[3] = { 10, 20, 30 };
        calls++;
        { int hidden = 1; }
        $(element)list[1] = samples[n] * gain;
        $(stop)float result = sum(list, samples) + light.power();
        if (n > 5) result = -1;
        $(last)return result + hit.normal.y;
    }
    """
ARGS = ["--set", "gain=2", "--buffer", "samples=" + ",".join(map(str, range(2500)))]


class Values(Debugging):
    def start(self, at="stop", **more):
        self.debug(KINDS, [at], expression="all(2)", args=ARGS, **more)

    def test_each_has_its_source_type(self):
        self.start()
        found = self.children(self.scope())
        self.assertEqual({name: each["type"] for name, each in found.items()},
                         {"n": "int", "hit": "Hit", "sun": "Sun", "light": "Sun", "m": "float2x2",
                          "some": "Optional<int>", "nothing": "Optional<int>", "list": "float[3]"})
        mode = self.children(found["hit"])["mode"]
        self.assertEqual((mode["value"].split(".")[-1], mode["evaluateName"]), ("Glossy", "hit.mode"))
        self.assertEqual(found["nothing"]["value"], "none")
        self.assertEqual(float(self.children(self.children(found["m"])["[1]"])["x"]["value"]), 3)
        self.assertEqual(self.shown("Globals")["calls"], "1")

    def test_buffers_come_by_the_page(self):
        self.start(client={"supportsVariablePaging": True})
        samples = self.children(self.scope("Globals"))["samples"]
        self.assertEqual(samples["indexedVariables"], 2500)
        page = self.children(samples, filter="indexed", start=2498, count=100)
        self.assertEqual({name: float(each["value"]) for name, each in page.items()}, {"[2498]": 2498, "[2499]": 2499})
        self.assertEqual(self.children(samples, filter="named") | self.children(samples, start=9000, count=1), {})

    def test_a_client_with_no_pages_gets_ranges(self):
        self.start()
        ranges = self.children(self.evaluate("samples"))
        self.assertEqual(list(ranges), ["[0..999]", "[1000..1999]", "[2000..2499]"])
        self.assertEqual(float(self.children(ranges["[2000..2499]"])["[2499]"]["value"]), 2499)

    def test_watches_take_any_expression(self):
        self.start()
        for expression, expected in {
            "list[n - 1] + list[n]": 34, "dot(hit.normal, hit.normal.zyx)": 1, "hit.secret * 2": 14,
            "light.power()": 10, "tools::triple(m[1][0])": 9, "determinant(m)": -2, "gained(n)": 4, "calls + 1": 2,
            "countCalls()": 1,
            "samples.Load(n + 40)": 42, "hit.mode == Mode.Glossy ? 1 : 0": 1, "sum(list, samples)": 44,
            "some.value + (nothing.hasValue ? 5 : 0)": 2, "n > 9 && list[n + 9] > 0 ? 1 : 0": 0,
        }.items():
            with self.subTest(expression):
                self.assertEqual(self.number(expression), expected)
        parts = self.children(self.evaluate("hit.normal * n"))
        self.assertEqual([float(each["value"]) for each in parts.values()], [0, 2, 4])

    def test_watches_know_the_generic_arguments(self):
        self.start("generic")
        self.assertEqual(self.number("total / T(N + 1) + more.Load(7)"), 18)

    def test_names_of_every_kind_can_be_read_and_set(self):
        self.debug("""
            cbuffer Frame { float gain; }
            struct Counter { static int calls = 1; }
            int add<each T : IInteger>(expand each T values)
            {
                let twice = (int n) => 2 * n;
                $(stop)return twice(Counter.calls++) + int(gain);
            }
            """, ["stop"], expression="add(5, 6u)", args=["--set", "gain=3"])
        self.assertEqual(self.number("values[0] + values[Counter::calls] + gain"), 14)
        self.assertEqual(self.evaluate("values[1] * 2")["type"], "uint")
        with self.refuses("the type of 'twice' has no name"):
            self.evaluate("twice(1)")
        self.evaluate("Counter::calls = 10", context="repl")
        self.evaluate("gain *= 2", context="repl")
        self.go()
        self.assertIn("result = 26", self.adapter.output("console"))

    def test_an_unsized_array_keeps_its_length(self):
        self.debug("int count(int list[]) { return list.getCount(); } static int three[3] = { 1, 2, 3 };",
                   expression="count(three)")
        self.assertEqual(self.number("list.getCount()"), 3)

    def test_a_watch_that_cannot_be_right_is_refused(self):
        self.start()
        for expression, reason in {
            "hidden": "'hidden'", "n +": "expected", "list[n + 5]": "outside", "hit.colour": "'colour'",
            "n++": "cannot change", "n.grad": "no gradient",
            "": "no expression", "list[" * 40: "nest", "n = 3": "cannot change",
        }.items():
            with self.subTest(expression), self.refuses(reason):
                self.evaluate(expression)

    def test_setting_changes_the_rest_of_the_run(self):
        self.start(client={"supportsInvalidatedEvent": True})
        hit = self.children(self.scope())["hit"]

        def assign(parent, name, value):
            return self.request("setVariable", variablesReference=parent["variablesReference"], name=name, value=value)

        assign(hit, "normal", "(4, 100, 6)")
        self.adapter.event("invalidated")
        self.assertIn("Flat", assign(hit, "mode", "Flat")["value"])
        self.assertIn("100", self.children(hit)["normal"]["value"])
        self.assertEqual(float(assign(self.evaluate("list"), "[0]", "n * 500")["value"]), 1000)
        self.assertEqual(float(self.evaluate("list[2] += 1", context="repl")["result"]), 31)
        with self.refuses("takes 3 numbers"):
            assign(hit, "normal", "float2(1, 2)")
        self.go()
        self.assertIn("result = 1145", self.adapter.output("console"))

    def test_setting_can_change_the_way(self):
        self.start()
        self.request("setExpression", expression="n", value="6", frameId=self.stack()[0]["id"])
        self.go()
        self.assertIn("result = 0", self.adapter.output("console"))

    def test_a_value_leads_to_the_statement_that_made_it(self):
        self.start("last")
        self.request("slanglens/origin", variablesReference=self.scope()["variablesReference"], name="result")
        self.assertEqual((self.wait()["reason"], self.where()), ("goto", "stop"))
        self.evaluate(":origin list[1]", context="repl")
        self.assertEqual(self.wait() and self.where(), "element")
        self.evaluate(":origin list[2]", context="repl")
        self.assertEqual(self.wait() and self.where(), "array")
        with self.refuses("it is an input"):
            self.evaluate(":origin gain", context="repl")

    def test_references_end_with_their_stop(self):
        self.start()
        scope = self.scope()
        self.go("next")
        with self.refuses("earlier stop"):
            self.children(scope)

    def test_a_result_is_shown_as_eval_shows_it(self):
        self.write(KINDS + "Mode glossy() { return Mode.Glossy; } Optional<int> nothing() { return none; }")
        for expression, expected in {
            "glossy()": "Mode.Glossy", "nothing()": "none", "9007199254740993ll": "9007199254740993",
        }.items():
            self.debug({}, expression=expression, stopOnEntry=False)
            self.assertEqual(self.adapter.output("console"), f"result = {expected}\n")
