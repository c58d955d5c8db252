"""Reads from HLSL, Metal or CUDA what a host program, or the next stage, has to agree with.

Each reader maps a place to a name and to what lies there, as `spirv_interface` does. A place that starts with `output`
must be in both compilers' code; any other may be left out when nothing reads it.
"""

import re

HLSL_ATTRIBUTES = (
    "numthreads|maxvertexcount|instance|domain|partitioning|outputtopology|outputcontrolpoints|maxtessfactor|"
    "earlydepthstencil|WaveSize"
)
HLSL_QUALIFIERS = {
    "nointerpolation",
    "noperspective",
    "centroid",
    "sample",
    "precise",
    "point",
    "line",
    "triangle",
    "lineadj",
    "triangleadj",
}
SCALAR = r"(?:u?int|float|half|double|bool|u?short|u?long|u?char)(?:\d\d?_t)?"


def plain_name(name: str) -> str:
    return re.sub(r"(_texture|_elements)?(_\d+)*$", "", name).replace("_", "")


def plain_type(text: str) -> str:
    """One spelling of each built-in type, and `struct` for any other."""
    text = re.sub(r"\b(?:u?int)\((\d+)\)", r"\1", text)
    text = re.sub(r"\b(?:vector|vec)<(\w+), ?(\d)>", r"\1\2", text)
    text = re.sub(r"\bmatrix<(\w+), ?(\d), ?(\d)>", r"\1\2x\3", text).replace("float16_t", "half")
    text = re.sub(r"(Buffer|Stream|Patch)<(?!\s*(?:[us]norm )?" + SCALAR + r"\d?(x\d)?\s*>)\w+", r"\1<struct", text)
    # slangc wraps a matrix in a struct to give it its order.
    return re.sub(r"\s+", "", re.sub(r"(Buffer<)\s*\w+\dx\d", r"\1struct", text))


def split_list(text: str) -> list[str]:
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "<([") - (letter in ">)]")
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()]


def structs_of(code: str) -> dict[str, list[str]]:
    found = re.findall(r"struct (?:\[\w+\] )?(\w+)\s*\{(.*?)\};", code, re.S)
    return {name: [field.strip() for field in body.split(";") if field.strip()] for name, body in found}


def hlsl_varyings(
    declaration: str, structs: dict[str, list[str]], direction: str, outer: frozenset[str] = frozenset()
) -> dict:
    declared, _, semantic = (part.strip() for part in declaration.partition(":"))
    words = set(re.findall(r"\w+", declared))
    direction = "output" if words & {"out", "inout"} else direction
    qualifiers = outer | (words & HLSL_QUALIFIERS)
    struct = next((word for word in re.findall(r"\w+", declared) if word in structs), None)
    if struct:
        return {
            place: value
            for field in structs[struct]
            for place, value in hlsl_varyings(field, structs, direction, qualifiers).items()
        }
    semantic = re.sub(r"(?<=\D)0$", "", semantic.upper())
    # slangc leaves out a missing semantic, and DXC refuses that. We make one up.
    if not re.fullmatch(r"\w+", semantic) or semantic.startswith("VALUE_"):
        return {}
    shape = re.search(SCALAR + r"\d?(x\d)?", plain_type(re.sub(rf"\b({'|'.join(HLSL_QUALIFIERS)})\b", "", declared)))
    return {f"{direction} {semantic}": ("", " ".join([*sorted(qualifiers), shape[0] if shape else ""]))}


def hlsl(code: str, entries: list[str]) -> dict:
    places = {}
    for kind, name, size, register in re.findall(r"^(.*?)\s*(\w+)\s*((?:\[.*\])?)\s*: register\((.*?)\)", code, re.M):
        kind = "ConstantBuffer<struct>" if kind == "cbuffer" or "ConstantBuffer" in kind else plain_type(kind)
        places.setdefault(f"register {register.replace(', space0', '')}", (plain_name(name), kind + plain_type(size)))
    for name, arguments in re.findall(rf"\[({HLSL_ATTRIBUTES})(\(.*?\))?\]", code):
        places[f"output attribute {name}{plain_type(arguments)}"] = ("", "")
    structs = structs_of(code)
    for entry in entries:
        for result, parameters, semantic in re.findall(
            rf"^(?:\[.*\]\s*)?(\S.*?) {entry}\((.*)\)\s*(:\s*\w+)?\s*\{{?$", code, re.M
        ):
            varyings = [
                (f"{result} result {semantic}", "output"),
                *((parameter, "input") for parameter in split_list(parameters)),
            ]
            for declaration, direction in varyings:
                places |= {
                    f"{place} of {entry}": value
                    for place, value in hlsl_varyings(declaration, structs, direction).items()
                }
    # Ours too is the default where the source has none.
    places = {place: value for place, value in places.items() if not place.startswith("output SV_TARGET of")}
    return places | {
        f"output {name}": ("", "") for name in re.findall(r"\b(\w*MemoryBarrier\w*|NonUniformResourceIndex)\(", code)
    }


def metal(code: str, entries: list[str]) -> dict:
    places = {}
    code = code.replace("]]\n", "]] ")
    structs = structs_of(code)
    for entry in entries:
        for stage, result, parameters in re.findall(
            rf"\[\[(vertex|fragment|kernel|mesh|object)\]\].*?(\w+) {entry}(?:_0)?\((.*)\)", code
        ):
            places[f"output stage of {entry}"] = ("", stage)
            declarations = [("output", field) for field in structs.get(result, [])]
            for parameter in split_list(parameters):
                declarations += [
                    ("input", field)
                    for field in (structs.get(parameter.split()[0], []) if "stage_in" in parameter else [parameter])
                ]
            for direction, declaration in declarations:
                attributes = [word for text in re.findall(r"\[\[(.*?)\]\]", declaration) for word in split_list(text)]
                attributes.sort(key=lambda word: "(" not in word)
                declaration = re.sub(r"^\[\[.*?\]\]\s*", "", declaration)
                kind, name = re.match(r"(.*?)(\w+)\s*(?:\[|$)", declaration).groups()
                # A built-in input is nothing to a host, and either compiler may compute one from others.
                if not attributes or (direction == "input" and "(" not in attributes[0]):
                    continue
                if attributes[0].startswith("buffer"):
                    kind = "constant" if "constant" in kind.split("*")[0].split() else "device"
                elif "(" not in attributes[0]:
                    kind = ""
                # Only an integer can be flat without saying so.
                if "float" not in kind and "half" not in kind:
                    attributes = [word for word in attributes if word != "flat"]
                kind = plain_type(kind).replace("<uchar", "<uint")
                kind = kind.replace(",access::read>" if re.search("_buffer|_ms", kind) else ",access::sample>", ">")
                is_bound = attributes[0].startswith(("buffer", "texture", "sampler"))
                places[f"{direction} {attributes[0]} of {entry}"] = (
                    plain_name(name) if is_bound else "",
                    " ".join([kind, *sorted(attributes[1:])]),
                )
    for kind, name, index in re.findall(r"constant (\w+) (\w+?)(?:_given)? \[\[function_constant\((\d+)\)", code):
        # We also declare those that nothing reads, which a host need not set.
        if len(re.findall(rf"\b{name}\b", code)) > 1:
            places[f"function constant {index}"] = ("", kind)
    for name, flags in re.findall(r"\b(\w+_barrier)\((.*?)\)", code):
        places[f"output {name}({' '.join(sorted(re.findall(r'::(mem_[a-z]+)(?![a-z_])', flags)))})"] = ("", "")
    return places | {f"output {name}": ("", "") for name in re.findall(r"\[\[(early_fragment_tests)\]\]", code)}


def cuda(code: str, entries: list[str]) -> dict:
    places = {}
    for name, parameters in re.findall(r"__global__ void (?:__launch_bounds__\(.*?\) )?(\w+)\((.*)\)", code):
        if any(name.endswith(entry) or name == entry + "_0" for entry in entries):
            places[f"output kernel {name}"] = ("", f"{len(split_list(parameters))} parameters")
    own = code[max(0, code.find("SLANG_globalParams")) :]
    places |= {f"output {name}": ("", "") for name in re.findall(r"\b(__syncthreads|__threadfence\w*)\(", own)}
    if re.search(r"__constant__ \w+ SLANG_globalParams", code):
        places["constant SLANG_globalParams"] = ("", "")
    return places


READERS = {"hlsl": hlsl, "metal": metal, "cuda": cuda}
