"""The real projects' files that slangc takes, with the search paths and macros that each needs."""

import json
from pathlib import Path


def read_cases(path):
    """From JSON lines that are cases already, or that are command lines with a `project` and `arguments`."""
    cases = []
    for line in map(json.loads, Path(path).read_text().splitlines()):
        if "arguments" in line:
            words = line["arguments"]
            joined = [
                word + later if word in ("-I", "-D") else word
                for word, later in zip(words, [*words[1:], ""], strict=True)
            ]
            line = {
                "file": f"{line['project']}/{line['file']}",
                "area": line["project"],
                "kind": "accept",
                "search_paths": [f"{line['project']}/{word[2:]}" for word in joined if word.startswith("-I")],
                "defines": [word[2:] for word in joined if word.startswith("-D")],
            }
        cases.append(line)
    return cases


def longest_cases(cases, root):
    """By project."""
    accepted = [case for case in cases if case["kind"] == "accept"]
    accepted.sort(key=lambda case: (case["area"].lower(), (root / case["file"]).stat().st_size))
    return {case["area"]: case for case in accepted}
