"""Wrong launches, endless loops, broken messages and clients that go away."""
from debugging import Debugging

SOURCE = """
    float one() { return 1; }
    int spin(int n) { while (n != 0) $(spins)n *= 3; return n; }
    [shader("compute")] [numthreads(4, 1, 1)] void work() {}
    [shader("fragment")] float4 paint() : SV_Target { return 1; }
    """


class Ends(Debugging):
    def spin(self, **more):
        self.write(SOURCE)
        self.connect()
        self.request("launch", program="main.slang", expression="spin(1)", **more)
        self.request("configurationDone")

    def test_a_wrong_launch_says_what_is_wrong_and_allows_another(self):
        self.write(SOURCE)
        self.write({"broken.slang": "float f() {\n return nothing; }"})
        self.connect()
        for reason, launch in {
            "'program' must name": {"program": ""},
            "no such file": {"program": "gone.slang", "expression": "1"},
            r"broken.slang:2: error\[E30015\]": {"program": "broken.slang", "expression": "f()"},
            "say what to run": {},
            "give either": {"expression": "one()", "entry": "work"},
            "'two'": {"expression": "two()"},
            "not differentiable": {"expression": "one()", "grad": True},
            "'grad' needs": {"entry": "work", "grad": True},
            "'grad' must be true or false": {"expression": "one()", "grad": "yes"},
            "no function 'other'": {"entry": "other"},
            r"'thread' must be \[x, y, z\]": {"entry": "work", "thread": [-1, 0, 0]},
            r"no thread \(9, 0, 0\)": {"entry": "work", "thread": [9, 0, 0], "args": ["--groups", "2"]},
            "outside the picture": {"entry": "paint", "pixel": [512, 0]},
            "give 'pixel'": {"entry": "paint", "thread": [0, 0, 0]},
            "writes no 2D texture": {"entry": "work", "pixel": [0, 0]},
            "in 'args'.*--save": {"entry": "work", "args": ["--save", "a=b"]},
            "in 'args'.*--help": {"entry": "work", "args": ["--help"]},
            "only with --device cpu": {"entry": "work", "args": ["--device", "vulkan"]},
            "no parameter 'gain'": {"entry": "work", "args": ["--set", "gain=1"]},
            "not a filter": {"entry": "work", "stopOn": ["all"]},
            "cannot enter": {"entry": "work", "cwd": "gone"},
        }.items():
            with self.subTest(reason), self.refuses(reason):
                self.request("launch", **{"program": "main.slang"} | launch)
        self.request("launch", program="main.slang", expression="one()")
        self.request("configurationDone")
        self.assertEqual(self.wait(), {"event": "exited", "exitCode": 0})

    def test_paths_start_at_cwd(self):
        self.write({"sub/a.slang": "int f() { $(f)return 2; }"})
        self.connect()
        self.break_at("f")
        self.request("launch", program="a.slang", cwd=str(self.root / "sub"), expression="f()")
        self.request("configurationDone")
        self.assertEqual(self.wait() and self.where(), "f")

    def test_pause_stops_an_endless_loop_again_and_again(self):
        self.spin()
        for _ in range(3):
            self.request("pause", threadId=1)
            self.assertEqual((self.wait()["reason"], self.stack()[0]["name"]), ("pause", "spin"))
            self.request("continue", threadId=1)
        self.request("terminate")
        self.adapter.event("terminated")

    def test_pause_interrupts_a_condition_that_never_holds(self):
        self.debug(SOURCE, expression="spin(1)")
        self.break_at(("spins", {"condition": "n == 0"}))
        self.request("continue", threadId=1)
        with self.refuses("notStopped"):
            self.stack()
        self.assertEqual(self.go("pause")["reason"], "pause")
        self.evaluate("n = 0", context="repl")
        self.break_at()
        self.assertEqual(self.go(), {"event": "exited", "exitCode": 0})

    def test_an_endless_loop_ends_at_its_budget(self):
        self.spin(args=["--max-steps", "5000"])
        self.assertEqual((self.wait()["reason"], self.where()), ("exception", "spins"))
        self.assertEqual(self.go(), {"event": "exited", "exitCode": 1})
        self.assertIn("error[", self.adapter.output("stderr"))

    def test_an_endless_watch_ends(self):
        self.debug(SOURCE, expression="one()")
        with self.refuses("steps|instructions"):
            self.evaluate("spin(1)")

    def test_a_client_that_vanishes_ends_the_adapter(self):
        self.spin()
        self.adapter.process.stdin.close()
        self.assertEqual(self.adapter.process.wait(30), 0)

    def test_disconnect_ends_it_too(self):
        self.spin()
        self.request("disconnect")
        self.assertEqual(self.adapter.process.wait(30), 0)

    def test_a_malformed_message_is_reported_and_skipped(self):
        self.debug(SOURCE, expression="one()")
        for content in [b"{", b"[]", b'{"seq": "a", "type": "request", "command": "next"}', b"[" * 999, b"\xff"]:
            self.adapter.write(content)
        self.assertEqual(self.stack()[0]["name"], "one")
        self.assertEqual(self.adapter.output("important").count("skipped a message"), 5)
        for reason, (command, arguments) in {
            "no request 'attach'": ("attach", {}),
            "no thread 7": ("next", {"threadId": 7}),
            "'frameId' must be a whole number": ("scopes", {"frameId": "top"}),
            "'line' is missing": ("setBreakpoints", {"source": {"path": "main.slang"}, "breakpoints": [{}]}),
            "one launch": ("launch", {}),
            "no such source": ("source", {"sourceReference": 12345}),
        }.items():
            with self.subTest(reason), self.refuses(reason):
                self.request(command, **arguments)

    def test_without_debugging_nothing_stops(self):
        self.assertEqual(self.debug(SOURCE, expression="one()", noDebug=True)["event"], "exited")
