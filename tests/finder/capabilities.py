#!/usr/bin/env python3
"""Finds out what each capability's name stands for and what each built-in requires, and writes our tables of both.

slangc spells out a function's capabilities when it calls something that conflicts with them, so each question is such
a function. The built-ins are called by the signatures in the reference of the standard library.
"""
import argparse
import collections
import html
import re
import sys
import textwrap
from pathlib import Path

from compilers import Failure, Slangc, call, errors

TABLES = Path(__file__).resolve().parents[2] / "core/sema/flow"
TARGETS = ["hlsl", "glsl", "spirv", "metal", "wgsl", "cuda", "cpp", "c", "llvm", "slangvm"]
STAGES = ["compute", "vertex", "fragment", "geometry", "hull", "domain", "mesh", "amplification", "raygen",
          "intersection", "anyhit", "closesthit", "miss", "callable", "dispatch", "node"]
# The other stages' plain names bring features along.
BARE_STAGES = {stage: stage if stage in STAGES[:6] + ["dispatch"] else "_" + stage for stage in STAGES}
# All that rules anything out conflicts with one of these.
OUTSIDERS = ["c, dispatch", "slangvm, dispatch", "c, vertex"]
PRELUDE = "".join(f"[require({place})] void outsider{index}() {{}} " for index, place in enumerate(OUTSIDERS))
PRELUDE += "".join(f"[require({atom})] void in_{stage}() {{}} " for stage, atom in BARE_STAGES.items())
# An error of the front end keeps slangc from its later checks, which want constant arguments and the like.
PRELUDE += "void stop() { undeclared; } "
TYPES = ["ByteAddressBuffer", "RWByteAddressBuffer", "RasterizerOrderedByteAddressBuffer", "SamplerState", "String",
         "SamplerComparisonState", "RaytracingAccelerationStructure", "HitObject", "NativeString", "RayDesc"]
MASKED = "Sum Product Min Max BitAnd BitOr BitXor PrefixSum PrefixProduct PrefixBitAnd PrefixBitOr PrefixBitXor"
# What the reference leaves out, or writes in a way that cannot be called.
MORE_SIGNATURES = [
    *(f"void {name}()" for name in """beginInvocationInterlock endInvocationInterlock ObjectToWorld WorldToObject
        AllMemoryBarrierWithWaveSync GroupMemoryBarrierWithWaveSync WaveGetActiveMask WaveGetActiveMulti
        WaveGetConvergedMask SubpassInput.SubpassLoad""".split()),
    *(f"void WaveMask{name}(uint mask, uint value)"
      for name in f"{MASKED} AllEqual ReadLaneFirst Match".split()),
    *(f"void WaveMask{name}(uint mask, bool value)"
      for name in "AllTrue AnyTrue Ballot CountBits PrefixCountBits".split()),
    *(f"void WaveMask{name}(uint mask, uint value, int lane)" for name in "ReadLaneAt BroadcastLaneAt Shuffle".split()),
    *(f"void {name}(uint mask)" for name in
      "WaveMaskIsFirstLane AllMemoryBarrierWithWaveMaskSync GroupMemoryBarrierWithWaveMaskSync".split()),
    "void NonUniformResourceIndex(uint index)", "void TriangleStream<T>.Append(T value)",
    "void RWByteAddressBuffer.InterlockedCompareStore64(uint at, uint64_t old, uint64_t value)",
    "void RWByteAddressBuffer.InterlockedCompareExchange64(uint at, uint64_t old, uint64_t value, uint64_t found)",
]
# These bring their requirements to whatever names them, generic though they are.
ALIASES = {"Buffer": "Buffer<float>"}
SAMPLE_ARGUMENTS = {"Shape": "__Shape2D", "isArray": "0", "isMS": "0", "sampleCount": "0", "access": "0", "format": "0",
                    "isShadow": "0", "isCombined": "0", "L": "DefaultDataLayout", "rayFlagsGeneric": "0"}
SAMPLE_CASES = {"MemoryScope": "Subgroup", "CoopMatMatrixUse": "MatrixAccumulator", "CoopMatMatrixLayout": "RowMajor",
                "CoopMatClampMode": "Undefined"}

# For each target and stage where something can run, the features that it needs there.
Needs = dict[tuple[str, str], frozenset[str]]
# A function's parameters, and its statements.
Probe = tuple[str, str]
EVERYWHERE: Needs = {(target, stage): frozenset() for target in TARGETS for stage in STAGES}


def target_of(feature: str) -> str:
    starts = {"spirv": ("spv", "SPV_", "spirv"), "glsl": ("GL", "glsl"), "hlsl": ("sm_", "hlsl", "ser_"),
              "cuda": ("cuda", "optix")}
    return next((target for target in starts if feature.startswith(starts[target])),
                "metal" if feature.startswith("metal") else feature)


def parse_needs(text: str) -> Needs:
    needs = {}
    for alternative in text.split(" || "):
        stages, *features = alternative.split(" + ")
        for stage in stages.split("/"):
            needs[target_of(features[0]), stage] = frozenset(features) - set(TARGETS)
    return needs


class Prober:
    def __init__(self, slangc: Slangc, declarations: str = "") -> None:
        self.slangc = slangc
        self.prelude = PRELUDE + declarations + "\n"

    def messages(self, probes: list[Probe]) -> list[list]:
        source = self.prelude + "".join(f"void probe{index}({parameters}) {{ {body} }}\n"
                                        for index, (parameters, body) in enumerate(probes))
        source = re.sub(r"\b(CoopMat\w*|TensorLayout)\b", r"linalg.\1", source)
        found = [[] for _ in probes]
        for each in self.slangc.check(source) if probes else []:
            if each.file == "program.slang" and each.line > 1:
                found[each.line - 2].append(each)
        return found

    def valid(self, probes: list[Probe]) -> list[Probe]:
        try:
            kept = [probe for probe, found in zip(probes, self.messages(probes), strict=True) if not errors(found)]
        except Failure:
            half = len(probes) // 2
            return self.valid(probes[:half]) + self.valid(probes[half:]) if half else []
        return kept if kept == probes else self.valid(kept)

    def spelt(self, probes: list[Probe]) -> dict[Probe, str]:
        """Empty for a probe that conflicts with itself. One that rules nothing out is left out."""
        answers = {}
        for index in range(len(OUTSIDERS)):
            open_ones = [probe for probe in probes if probe not in answers]
            asked = [(parameters, f"{body} outsider{index}();") for parameters, body in open_ones]
            for probe, found in zip(open_ones, self.messages(asked), strict=True):
                if said := next((each.message for each in found if "current capability" in each.message), None):
                    answers[probe] = re.findall(r"'\{(.*?)\}'", said)[-1] if "'outsider" in said else ""
        return answers

    def needs(self, probes: list[Probe]) -> dict[Probe, Needs]:
        """Where stages differ, the message has only some of them. Those are asked for one by one."""
        texts = self.spelt(probes)
        meanings = {text: parse_needs(text) for text in texts.values()}
        partial = {text: probe for probe, text in texts.items()
                   if any((target, stage) not in meanings[text] for target, _ in meanings[text] for stage in STAGES)}
        staged = {(parameters, f"{body} in_{stage}();"): text for text, (parameters, body) in partial.items()
                  for stage in STAGES}
        for probe, text in self.spelt(list(staged)).items():
            meanings[staged[probe]] |= parse_needs(text) if text else {}
        return {probe: meanings[texts[probe]] if probe in texts else EVERYWHERE for probe in probes}


def needs_of_names(slangc: Slangc, names: list[str]) -> dict[str, Needs]:
    prober = Prober(slangc, "".join(f"[require({name})] void has_{name}() {{}} " for name in names))
    return dict(zip(names, prober.needs([("", f"has_{name}();") for name in names]).values(), strict=True))


def known_names(slangc: Slangc) -> list[str]:
    listed = call([slangc.path, "-h", "capability"], Path.cwd())
    public = sorted({*re.findall(r"\w+", listed.stdout + listed.stderr), *(f"spirv_1_{minor}" for minor in range(7))})
    names = public + ["_" + name for name in public]
    source = "".join(f"[require({name})] void f{index}() {{}}\n" for index, name in enumerate(names) if name[0] > "9")
    refused = {re.search(r"\((\w+)", source.splitlines()[each.line - 1])[1] for each in errors(slangc.check(source))}
    return [name for name in names if name[0] > "9" and name not in refused]


def implications(slangc: Slangc, meanings: dict[str, Needs]) -> dict[str, set[str]]:
    """A message leaves out the features that others imply. Returns those that each implies directly."""
    spellings = {}
    for name, needs in meanings.items():
        targets = {target for target, _ in needs}
        for feature in {name, name.removeprefix("_")} & set().union(*needs.values()):
            if len(targets) == 1:
                spellings[feature] = name
    features = {feature for needs in meanings.values() for cell in needs.values() for feature in cell}
    spellings = {feature: spellings.get(feature, feature) for feature in sorted(features)}
    pairs = [(a, b) for a in spellings for b in spellings if a != b and target_of(a) == target_of(b)]
    source = "".join(f"[require({target_of(a)}, {name})] void has_{a}() {{}} " for a, name in spellings.items()) + "\n"
    # Beside all other features of its target, one that is implied is not named.
    everything = Prober(slangc, source[:-1]).spelt([("", "".join(f"has_{a}();" for a in spellings if target_of(a) == t))
                                                    for t in sorted(set(map(target_of, spellings)))])
    tops = {word for text in everything.values() for word in text.split(" + ")}
    pairs = [(a, b) for a, b in pairs if b not in tops]
    source += "".join(f"[require({target_of(a)}, {spellings[a]})] void f{index}() {{ has_{b}(); }}\n"
                      for index, (a, b) in enumerate(pairs))
    refused = {each.line - 2 for each in errors(slangc.check(source))}
    implied = {a: {b for index, (c, b) in enumerate(pairs) if c == a and index not in refused} for a in spellings}
    return {a: below - set().union(*(implied[b] for b in below if a not in implied[b])) for a, below in implied.items()}


def split_list(text: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<([") - (character in ">)]")
        parts = [*parts, ""] if character == "," and depth == 0 else [*parts[:-1], parts[-1] + character]
    return [part.strip() for part in parts if part.strip()]


def sample_for(parameter: str, constraints: str, owner: str) -> str:
    *kind, name = parameter.replace("linalg.", "").split()
    if fixed := re.search(rf"where {name} == (\w+)", constraints):
        return fixed[1]
    if "FeedbackType" in constraints and name == "T":
        return "SAMPLER_FEEDBACK_MIN_MIP"
    if kind and kind[0] in SAMPLE_CASES:
        return f"{kind[0]}.{SAMPLE_CASES[kind[0]]}"
    if name in SAMPLE_ARGUMENTS and (name != "L" or "Buffer" in owner):
        return SAMPLE_ARGUMENTS[name]
    if kind and kind[0] != "each":
        return "false" if kind[0] == "bool" else "1" if name == "L" else "2"
    if re.search(rf"where {name} : \w*(Integer|Logical|BitAtomicable)", constraints):
        return "uint"
    return "float4" if owner == "_Texture" else "float"


def calls_of(signature: str) -> list[tuple[str, int, Probe]]:
    """The built-in's key, a number of arguments, and a call with that many."""
    head = re.match(r"(static )?(?:.*? )??(?:(\w+)(?:<([^()<>]*)>)?\.)?(\w+)(?:<([^()<>]*)>)?\((.*)\)(.*)",
                    re.sub(r"linalg(::|\.)", "", signature))
    # The checker makes vectors and matrices by its own rules.
    if head is None or head[2] in ("vector", "matrix"):
        return []
    is_static, owner, outer, name, own, parameters, constraints = head.groups("")
    if owner == "CoopMat":
        outer = "T, MemoryScope S, int M, int N, CoopMatMatrixUse R"
    samples = {each.split()[-1]: sample_for(each, constraints, owner) for each in split_list(f"{outer},{own}")}

    def concrete(text: str) -> str:
        return re.sub(r"(?<![.\w])\w+", lambda word: samples.get(word[0], word[0]), text)

    def arguments(generics: str) -> str:
        return f"<{', '.join(samples[each.split()[-1]] for each in split_list(generics))}>" if generics else ""

    types = [concrete(re.sub(r"^((in|out|inout|const|constexpr|ref|groupshared) )*|\s\w+( =.*)?$", "", each))
             for each in split_list(parameters)]
    declared = [f"inout {each} a{index}" for index, each in enumerate(types)]
    callee = name + ("" if "each" in own else arguments(own))
    if name == "init":
        callee = owner + arguments(outer)
    elif is_static:
        callee = f"{owner}{arguments(outer)}.{callee}"
    elif owner:
        declared.append(f"inout {owner}{arguments(outer)} self")
        callee = "self" if name == "subscript" else f"self.{callee}"
    brackets = "[]" if name == "subscript" else "()"
    key = f"{owner}.{name}" if owner else name
    # Fewer arguments are valid where there are defaults.
    return [(key, count, (", ".join(declared),
                          f"{callee}{brackets[0]}{', '.join(f'a{index}' for index in range(count))}{brackets[1]};"))
            for count in range(max(0, len(types) - 1), len(types) + 1)]


def documented_calls(reference: Path) -> list[tuple[str, int, Probe]]:
    types = {name: name for name in TYPES} | ALIASES
    calls = [(name, 0, (f"{written} value", "")) for name, written in types.items()]
    calls += [each for signature in MORE_SIGNATURES for each in calls_of(signature)]
    for page in sorted(reference.rglob("*.md")):
        text = page.read_text()
        block = re.search(r"## Signature\s*<pre>(.*?)</pre>", text, re.S)
        if block and ("## Availability" in text or "Buffer" in block[1]):
            plain = re.sub(r"///.*", "", html.unescape(re.sub(r"<[^>]*>", "", block[1])))
            calls += [each for signature in plain.split(";") for each in calls_of(" ".join(signature.split()))]
    return calls


def weakest(overloads: list[Needs]) -> Needs:
    return {cell: frozenset.intersection(*(needs[cell] for needs in overloads if cell in needs))
            for cell in set().union(*overloads)}


def needs_of_builtins(slangc: Slangc, reference: Path, implied: dict[str, set[str]]) -> dict[str, Needs]:
    def closure(features) -> frozenset[str]:
        wider = frozenset(features).union(*(implied.get(feature, ()) for feature in features))
        return wider if wider == features else closure(wider)

    def highest(needs: Needs) -> Needs:
        return {cell: frozenset(a for a in features if not any(
            a in closure({b}) and (b not in closure({a}) or b < a) for b in features if b != a))
                for cell, features in needs.items()}

    calls = documented_calls(reference)
    prober = Prober(slangc)
    found = prober.needs(prober.valid(list(dict.fromkeys(probe for _, _, probe in calls))))
    overloads = collections.defaultdict(lambda: collections.defaultdict(list))
    for key, count, probe in calls:
        if probe in found:
            needs = {cell: closure(features) for cell, features in found[probe].items()}
            overloads[key][count] += [needs] if needs not in overloads[key][count] else []
    print("no valid call of:", *sorted({key for key, _, _ in calls} - set(overloads)), file=sys.stderr)
    table = {}
    for key, by_count in overloads.items():
        least = weakest([needs for each in by_count.values() for needs in each])
        table[key] = least
        table |= {f"{key}/{count}": weakest(each) for count, each in by_count.items() if weakest(each) != least}
    short = {}
    for needs in table.values():
        short.setdefault(text_of(needs), needs)
    short = {text: highest(needs) for text, needs in short.items()}
    return {key: short[text_of(needs)] for key, needs in table.items() if needs != EVERYWHERE}


def text_of(needs: Needs) -> str:
    stages_of = collections.defaultdict(list)
    for target in TARGETS:
        for stage in STAGES:
            if (target, stage) in needs:
                stages_of[target, needs[target, stage]].append(stage)
    targets_of = collections.defaultdict(list)
    for (target, features), stages in stages_of.items():
        targets_of[tuple(stages if stages != STAGES else []), tuple(sorted(features))].append(target)
    return " | ".join(" ".join([*targets, *stages, *features]) for (stages, features), targets in targets_of.items())


def write_table(file: str, heading: str, entries: dict[str, str]) -> None:
    names_of = collections.defaultdict(list)
    for name in sorted(entries):
        names_of[entries[name]].append(name)
    lines = [f"// {line}" for line in textwrap.wrap(heading + " `tests/finder/capabilities.py` writes this file.", 117)]
    for meaning, names in names_of.items():
        *most, last = textwrap.wrap(f"{' '.join(names)} = {meaning}", 117)
        lines += [*(f'"{line} "' for line in most), f'"{last}",']
    (TABLES / file).write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slangc", type=lambda path: Slangc(Path(path)))
    parser.add_argument("reference", type=Path, help="a copy of shader-slang/stdlib-reference")
    options = parser.parse_args()
    meanings = needs_of_names(options.slangc, known_names(options.slangc))
    implied = implications(options.slangc, meanings)
    builtins = needs_of_builtins(options.slangc, options.reference, implied)
    form = "Each alternative has its targets, its stages unless it has all, and the features that it needs."
    write_table("capability_features.def", "Each version and extension, and those that it implies.",
                {feature: " ".join(sorted(below)) for feature, below in implied.items()})
    write_table("capability_names.def", f"What each name in `[require]` stands for. {form}",
                {name: text_of(needs) for name, needs in meanings.items()})
    write_table("capability_builtins.def",
                f"What built-ins require. `f/2` is `f` with two arguments, where that needs more. {form}",
                {key: text_of(needs) for key, needs in builtins.items()})


if __name__ == "__main__":
    main()
