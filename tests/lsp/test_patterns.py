"""Which files a pattern selects."""
import json

from fixture import Fixture

FILES = ["a.slang", "b1.slang", "b7.slang", "bé.slang", "gen/c.slang", "gen/keep.slang", "third/x/d.slang",
         "src/gen/e.slang", "[old]/f.slang", "{x}/g.slang"]


class Patterns(Fixture):
    def setUp(self):
        super().setUp()
        self.root = self.root / "{a,b} [1]"
        self.write(dict.fromkeys(FILES, "Missing m;"))

    def skipped(self, *flags):
        found = json.loads(self.run_command("check", "--format", "json", *flags, status=1).stdout)
        return " ".join(name for name in FILES if name not in {item["file"] for item in found})

    def test_flags_and_settings_agree(self):
        cases = {
            "{gen,third}/**": "gen/c.slang gen/keep.slang third/x/d.slang",
            "{a,b{1,7}}.slang": "a.slang b1.slang b7.slang",
            "{third/x,src}": "third/x/d.slang src/gen/e.slang",
            "b{,1}.slang": "b1.slang",
            "gen": "gen/c.slang gen/keep.slang src/gen/e.slang",
            "/gen/": "gen/c.slang gen/keep.slang",
            "./gen/c.*": "gen/c.slang",
            "third\\**\\d.slang": "third/x/d.slang",
            "b?.slang": "b1.slang b7.slang bé.slang",
            "b[0-5é].slang": "b1.slang bé.slang",
            "b[!0-5].slang": "b7.slang bé.slang",
            "[old]/**": "[old]/f.slang",
            "{x}": "{x}/g.slang",
            "../*/third": "third/x/d.slang",
            f"{self.root}/{{src,third}}": "third/x/d.slang src/gen/e.slang",
            "gen/** !keep.slang": "gen/c.slang",
            "x/d.slang": "",
        }
        for text, expected in cases.items():
            patterns = text.split(" !")
            patterns[1:] = ["!" + pattern for pattern in patterns[1:]]
            with self.subTest(text):
                self.write({"slangdconfig.json": "{}"})
                self.assertEqual(self.skipped(*(f"--exclude={pattern}" for pattern in patterns)), expected)
                self.write({"slangdconfig.json": json.dumps({"slanglens.exclude": patterns})})
                self.assertEqual(self.skipped(), expected)

    def test_overrides(self):
        override = {"files": ["${workspaceFolder}/{gen,src}", "!c.slang"], "slang.predefinedMacros": ["Missing=int"]}
        self.write({"slangdconfig.json": json.dumps({"slanglens.overrides": [override]})})
        self.assertEqual(self.skipped(), "gen/keep.slang src/gen/e.slang")

    def test_a_wrong_pattern_is_named(self):
        for pattern, reason in (("{gen,third/**", "not closed"), ("{a,b}" * 11, "1024"), ("{" * 5000, "4096")):
            self.assertIn(reason, self.run_command("check", "--exclude", pattern, status=2).stderr)
            self.write({"slangdconfig.json": json.dumps({"slanglens.exclude": [pattern]})})
            self.assert_has(self.run_command("check", status=1).stdout, "L9002", reason)
