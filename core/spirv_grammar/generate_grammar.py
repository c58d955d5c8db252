#!/usr/bin/env python3
"""Writes the tables behind grammar.h from the JSON grammar of SPIRV-Headers: generate_grammar.py FOLDER OUTPUT"""
import json
import sys
from pathlib import Path

NEVER_CORE = 255


def preference(name: str) -> int:
    return 0 if "KHR" in name else 1 if "EXT" in name else 2 if "NV" in name else 0


def row(kind: str, name: str, value: int, entry: dict) -> tuple[str, str, str]:
    operands = [o["kind"] + o.get("quantifier", "") for o in entry.get("operands", entry.get("parameters", []))]
    version = entry.get("version", "None" if "extensions" in entry else "1.0")
    core_since = NEVER_CORE if version == "None" else int(version[2:])
    extensions = sorted(entry.get("extensions", []), key=preference)
    lists = [operands, sorted(entry.get("capabilities", []), key=preference), extensions]
    texts = ", ".join(json.dumps(" ".join(words)) for words in lists)
    return kind, name, f'{{"{kind}", "{name}", {value}U, {texts}, {core_since}U}},\n'


def newer_rows() -> list[tuple[str, str, str]]:
    kinds = {"T": "IdResultType", "R": "IdResult", "I": "IdRef", "I?": "IdRef?", "I*": "IdRef*"}
    rows = []
    for line in Path(__file__).with_name("newer_grammar.txt").read_text().splitlines():
        if not line.startswith("#"):
            (kind, name, value), operands, capabilities, extensions = (part.split() for part in line.split("|"))
            entry = {"operands": [{"kind": kinds.get(operand, operand)} for operand in operands],
                     "capabilities": capabilities, "extensions": extensions}
            rows.append(row(kind, name, int(value), entry))
    return rows


def main(folder: Path, output: Path) -> None:
    core = json.loads((folder / "spirv.core.grammar.json").read_text())
    glsl = json.loads((folder / "extinst.glsl.std.450.grammar.json").read_text())
    rows = [row("GLSL450", entry["opname"], entry["opcode"], entry) for entry in glsl["instructions"]]
    for entry in core["instructions"]:
        rows += [row("Op", name, entry["opcode"], entry) for name in [entry["opname"], *entry.get("aliases", [])]]
    for kind in core["operand_kinds"]:
        for entry in kind.get("enumerants", []):
            # Of the names that share a number, often only the older one says which extension had it first.
            for twin in kind["enumerants"]:
                if twin["value"] == entry["value"] and "extensions" in twin and "version" in entry:
                    entry.setdefault("extensions", twin["extensions"])
            names = [entry["enumerant"], *entry.get("aliases", [])]
            rows += [row(kind["kind"], name, int(str(entry["value"]), 0), entry) for name in names]
    installed = {(kind, name) for kind, name, _ in rows}
    rows += [newer for newer in newer_rows() if newer[:2] not in installed]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(text for _, _, text in sorted(rows)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
