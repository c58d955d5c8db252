"""Sizes, bytes and pointers."""
from .generator import STATEMENTS, VALUES, Place, rule

LAYOUTS = ["", ", Std140DataLayout", ", Std430DataLayout", ", ScalarDataLayout", ", CDataLayout"]


@rule(STATEMENTS, 1.5)
def size(g):
    measured = g.type(lambda each: each.is_data or each.kind in ("matrix", "enum", "vector"))
    return f"see({g.choice(['sizeof', 'alignof'])}({measured.name}{g.choice(LAYOUTS)}));"


@rule(VALUES, 0.7)
def reinterpreted(g, wanted):
    if wanted.kind != "integer":
        return None
    source = g.type(lambda each: each.is_data)
    # The sign of a zero is not defined.
    is_integral = all(each.type.kind == "integer" for each in source.parts) and source.kind != "float"
    if not is_integral or wanted.name not in ("int", "uint") or "8" in source.name or "16" in source.name:
        return None
    return f"reinterpret<{wanted.name}>({g.value(source)})"


@rule(STATEMENTS)
def pointer_arithmetic(g):
    target, name = g.type(lambda each: each.is_data), g.name("pointer")
    moved = g.choice([f"{name} + {g.index(4)}", f"{name} - {g.index(4)}", f"++{name}", f"&{name}[{g.index(4)}]"])
    pointer = f"Ptr<{target.name} >"
    return f"{{ {pointer} {name} = {pointer}(uint64_t(input[0]) * 1024); see(uint(uint64_t({moved}))); }}"


@rule(STATEMENTS)
def shared_memory(g):
    held, name = g.type(lambda each: each.is_data), g.name("shared")
    g.declare(name, f"groupshared {held.name} {name};")
    return f"{{ {name} = {g.value(held)}; {g.block(Place(name, held))} {g.show(held, name)} }}"
