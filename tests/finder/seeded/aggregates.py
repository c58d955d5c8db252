"""Arrays, tuples, optionals and enums."""
from .generator import STATEMENTS, TYPES, VALUES, Generator, Part, Place, Type, rule


def array_of(g: Generator, element: Type, count: int) -> Type:
    name = f"Array<{element.name}, {count}>"
    if name in g.types:
        return g.types[name]
    maker = g.name("array")
    parameters = ", ".join(f"{element.name} a{index}" for index in range(count))
    g.declare(maker, f"{name} {maker}({parameters}) {{ return {{ {', '.join(f'a{i}' for i in range(count))} }}; }}")
    made = Type(name, "array", f"{maker}({', '.join([element.plain] * count)})", element, count,
                listed=[element] * count, has_default=element.has_default, is_data=element.is_data)
    made.parts = [Part(lambda index=index: f"[{index}]", element) for index in range(count)]
    made.parts.append(Part(lambda: f"[{g.index(count)}]", element, is_stored=False))
    made.makers = [lambda: f"{maker}({', '.join(g.value(element) for _ in range(count))})"]
    return g.known(made)


@rule(TYPES, 2)
def array(g):
    return array_of(g, g.type(), g.randint(1, 3))


@rule(TYPES)
def tuple_type(g):
    first, second = g.type(), g.type()
    made = Type(f"Tuple<{first.name}, {second.name} >", "tuple", f"makeTuple({first.plain}, {second.plain})",
                listed=[first, second], has_default=first.has_default and second.has_default)
    made.parts = [Part(lambda: "._0", first), Part(lambda: "._1", second)]
    made.makers = [lambda: f"makeTuple({g.value(first)}, {g.value(second)})",
                   lambda: f"{made.name}({g.value(first)}, {g.value(second)})",
                   lambda: f"makeTuple({g.value(second)}, {g.value(first)})._1_0"]
    return g.known(made)


@rule(TYPES)
def optional_type(g):
    held = g.type(lambda each: each.kind != "optional")
    name, maker = f"Optional<{held.name} >", g.name("some")
    g.declare(maker, f"{name} {maker}(bool has, {held.name} v) {{ if (has) return v; return none; }}")
    made = Type(name, "optional", f"{maker}(true, {held.plain})", held,
                shown=f"if (v.hasValue) {{ {g.show(held, 'v.value')} }} else see(7);")
    made.parts = [Part(lambda: ".hasValue", g.scalar("bool"), is_writable=False)]
    made.makers = [lambda: f"{maker}({g.value(g.scalar('bool'))}, {g.value(held)})"]
    return g.known(made)


@rule(STATEMENTS, 2)
def unwrap(g):
    wrapped = g.type(lambda each: each.kind == "optional")
    if wrapped.kind != "optional":
        return None
    name = g.name("held")
    return f"if (let {name} = {g.value(wrapped)}) {g.block(Place(name, wrapped.element, False))} else {g.block()}"


@rule(TYPES)
def enum(g):
    name, underlying = g.name("Kind"), g.scalar(g.choice(["int", "uint", "uint8_t", "int16_t", "uint64_t"]))
    is_flags = g.chance(0.25)
    cases = ["A", "B", "C", "D"]
    written = list(cases)
    if not is_flags:
        written[g.randrange(4)] += g.choice(["", " = 8", " = 1 << 4", " = 100"])
    g.declare(name, f"{'[Flags] ' * is_flags}enum {name} : {underlying.name} {{ {', '.join(written)} }}")
    made = Type(name, "enum", f"{name}.A", underlying, shown="see(uint(v));")
    made.makers = [lambda: f"{name}.{g.choice(cases)}", lambda: f"{name}({g.value(underlying)})",
                   lambda: f"({name}.{g.choice(cases)} {g.choice('|&^')} {g.value(made)})"]
    return g.known(made)


@rule(VALUES)
def enum_as_number(g, wanted):
    enums = [each for each in g.types.values() if each.kind == "enum"]
    return f"{wanted.name}({g.value(g.choice(enums))})" if enums and wanted.kind == "integer" else None
