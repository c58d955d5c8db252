"""Variables, and the lists, casts and constructors that give them their first values. Some are invalid."""
from .generator import STATEMENTS, VALUES, Generator, Place, Type, rule
from .marks import optional
from .numbers import converted


def elements(g: Generator, wanted: Type) -> list[str]:
    listed = wanted.listed
    if wanted.has_default and all(each.has_default for each in listed) and g.chance(0.3):
        listed = listed[:g.randrange(len(listed) + 1)]
    written = []
    for each in listed:
        is_flat = each.listed and each.kind != "tuple" and g.chance(0.12)
        written += elements(g, each) if is_flat else [initializer(g, each)]
    return written


def initializer(g: Generator, wanted: Type) -> str:
    if wanted.has_default and g.chance(0.15):
        return optional("{}", wanted.plain)
    if wanted.listed is not None and g.depth < 6 and g.chance(0.5):
        g.depth += 1
        text = f"{{ {', '.join(elements(g, wanted))} }}"
        g.depth -= 1
        return optional(text, wanted.plain)
    return converted(g, wanted)


@rule(STATEMENTS, 6)
def variable(g):
    held = g.type()
    return g.variable(held, initializer(g, held))


@rule(STATEMENTS, 2)
def inferred_variable(g):
    held, name, keyword = g.type(), g.name("v"), g.choice(["let", "var"])
    text = f"{keyword} {name} = {g.value(held)};"
    g.add(Place(name, held, keyword == "var"))
    return text


@rule(STATEMENTS, 2)
def variable_with_no_value(g):
    held, name = g.type(lambda each: each.initializes_itself), g.name("v")
    if not held.initializes_itself:
        return None
    g.add(Place(name, held))
    return f"{held.name} {name};"


@rule(STATEMENTS, 2)
def static_local(g):
    held = g.type(lambda each: each.kind != "interface")
    return "static " + g.variable(held, initializer(g, held))


@rule(VALUES)
def static_global(g, wanted):
    if wanted.kind == "interface":
        return None
    name, is_member = g.name("g"), g.chance(0.3)
    # Initializers run in no stated order, so this one reads no variable.
    is_pure = wanted.kind in ("integer", "float", "bool")
    text = f" = {g.choice(wanted.makers)() if is_pure else wanted.plain}"
    if not is_pure and "S_" in text and g.globals:
        return None
    if wanted.initializes_itself and g.chance(0.5):
        text = ""
    text = f"static {wanted.name} {name}{text};"
    holder = g.name("Holder")
    g.declare(name, f"struct {holder} {{ {text} }}" if is_member else text)
    g.globals.append(Place(f"{holder}.{name}" if is_member else name, wanted))
    return g.globals[-1].text


@rule(VALUES)
def returned_list(g, wanted):
    name = g.name("listed")
    with g.function():
        g.declare(name, f"{wanted.name} {name}() {{ return {initializer(g, wanted)}; }}")
    return f"{name}()"


@rule(VALUES)
def zero_cast(g, wanted):
    if wanted.kind != "struct" or not wanted.has_default or (wanted.initializes_itself and g.chance(0.8)):
        return None
    return g.choice([f"(({wanted.name})0)"] * 3 + [f"{wanted.name}()"])


@rule(VALUES, 0.5)
def constructor_with_lists(g, wanted):
    return f"{wanted.name}({', '.join(elements(g, wanted))})" if wanted.kind == "struct" and wanted.listed else None


def holds_interface(whole: Type) -> bool:
    """Zeros are no value of an interface."""
    return whole.kind == "interface" or any(holds_interface(part.type) for part in whole.parts if part.is_stored)


@rule(VALUES, 0.7)
def generic_default(g, wanted):
    if not wanted.has_default or holds_interface(wanted):
        return None
    name = g.name("fresh")
    body = g.choice(["T v = {}; return v;", "return {};", "T v[2] = {}; return v[1];"])
    g.declare(name, f"T {name}<T>() {{ {body} }}")
    return f"{name}<{wanted.name} >()"
