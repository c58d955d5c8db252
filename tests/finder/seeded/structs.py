"""Structs, with initializers, constructors, bases, bit fields, properties, subscripts, methods and operators."""
from .generator import STATEMENTS, TYPES, VALUES, VOID, Generator, Part, Place, Type, rule
from .initialization import initializer
from .marks import optional
from .numbers import converted


def field_part(name: str, held: Type) -> Part:
    return Part(lambda: f".{name}", held)


def constructor(g: Generator, made: Type, unset: list[Place], parameters: list[Place]) -> str:
    """It assigns each field that would otherwise be undefined."""
    with g.function(*parameters):
        first = "".join(f"{each.text} = {g.value(each.type)}; " for each in unset)
    written = ", ".join(f"{each.type.name} {each.text}" for each in parameters)
    fields = [Place(f"this{part.suffix()}", part.type) for part in made.parts]
    with g.function(*parameters, *fields):
        return f"__init({written}) {{ {first}{g.statements(1) if g.chance(0.4) else ''} }}"


@rule(TYPES, 6)
def struct(g, conforms: str = "", members=lambda fields: ""):
    name = g.name("S")
    made = Type(name, "struct", "", listed=[])
    lines, unset = [], []
    for _ in range(g.randint(1, 3)):
        held, field = g.type(), g.name("f")
        made.parts.append(field_part(field, held))
        made.listed.append(held)
        if g.chance(0.35):
            with g.function():
                lines.append(f"{held.name} {field} = {initializer(g, held)};")
        else:
            lines.append(f"{held.name} {field};")
            unset.append(Place(field, held))
    made.has_default = all(each.type.has_default for each in unset)
    made.is_data = all(each.is_data for each in made.listed)
    signatures = g.choice([[], [], [], [0], [1], [0, 1], [0, 2]])
    for count in signatures:
        made.listed = [g.type() for _ in range(count)]
        lines.append(constructor(g, made, unset, [Place(g.name("p"), each) for each in made.listed]))
        made.makers.append(lambda types=made.listed: f"{name}({', '.join(converted(g, each) for each in types)})")
    if signatures:
        made.has_default = made.initializes_itself = 0 in signatures
    else:
        made.makers.append(lambda: f"{name}({', '.join(converted(g, each) for each in made.listed)})")
    made.plain = f"{name}({', '.join(each.plain for each in made.listed)})"
    lines.append(members([Place(f"this{part.suffix()}", part.type) for part in made.parts]))
    g.declare(name, f"struct {name}{conforms and ' : '}{conforms} {{\n" + "".join(f"    {x}\n" for x in lines) + "}")
    for _ in range(g.choice([0, 0, 1, 2])):
        accessors(g, made)
    return g.known(made)


@rule(TYPES, 0.7)
def derived_struct(g):
    base = g.type(lambda each: each.kind == "struct")
    if base.kind != "struct":
        return None
    name, field, held = g.name("Derived"), g.name("f"), g.type()
    with g.function():
        default = f" = {g.value(held)}" if g.chance(0.4) else ""
    made = Type(name, "struct", f"{name}({base.plain}, {held.plain})", listed=[base, held], has_default=False)
    made.parts = [*(part for part in base.parts if part.is_stored), field_part(field, held)]
    copies = " ".join(f"this{part.suffix()} = b{part.suffix()};" for part in made.parts[:-1])
    g.declare(name, f"struct {name} : {base.name} {{ {held.name} {field}{default}; "
                    f"__init({base.name} b, {held.name} v) {{ {copies} {field} = v; }} }}")
    made.makers = [lambda: f"{name}({g.value(base)}, {g.value(held)})"]
    return g.known(made)


@rule(TYPES, 1.5)
def bit_fields(g):
    name = g.name("Bits")
    made = Type(name, "struct", f"(({name})0)")
    lines = []
    for _ in range(g.randint(2, 4)):
        held, field = g.scalar(g.choice(["int", "uint", "uint", "uint8_t", "int16_t", "uint64_t"])), g.name("b")
        width = f" : {g.randint(1, 7 if held.name in ('uint8_t', 'int16_t') else 20)}" if g.chance(0.85) else ""
        lines.append(f"{held.name} {field}{width};")
        made.parts.append(field_part(field, held))
    g.declare(name, f"struct {name} {{ {' '.join(lines)} }}")
    made.listed = [g.scalar("uint")]
    made.makers = [lambda: made.plain]
    return g.known(made)


def accessors(g: Generator, owner: Type) -> None:
    """Adds a property or a subscript, whose accessors show when they run."""
    stored = g.choice([part for part in owner.parts if part.is_stored])
    held, field = stored.type, f"this{stored.suffix()}"
    is_subscript = not any(part.suffix().startswith("[") for part in owner.parts) and g.chance(0.4)
    index = [Place("i", g.scalar("uint"), False)] if is_subscript else []
    with g.function(Place(field, held, False), *index):
        getter = f"get {{ {g.log()} return {field if g.chance(0.6) else g.value(held)}; }}"
    setter = f"set {{ {g.log()} {optional('see(i);') * is_subscript} {field} = newValue; }}" * g.chance(0.8)
    name = g.name("prop")
    head = f"__subscript(uint i) -> {held.name}" if is_subscript else f"property {held.name} {name}"
    g.declare(owner.name if is_subscript else name, f"extension {owner.name} {{ {head} {{ {getter} {setter} }} }}")
    suffix = (lambda: f"[{g.index(3)}]") if is_subscript else (lambda: f".{name}")
    owner.parts.append(Part(suffix, held, is_writable=bool(setter), is_stored=False, is_computed=True))


@rule(VALUES, 2)
def method(g, wanted):
    is_mutating = g.chance(0.6)
    owners = [each for each in g.types.values() if each.kind in ("struct", "enum", "vector")]
    owner = g.choice(owners) if owners else g.scalar()
    place = g.place(owner, is_mutating)
    if is_mutating and not place:
        return None
    name, parameter = g.name("method"), Place(g.name("p"), g.type())
    body = g.body(Place("this", owner, is_mutating), parameter, result=wanted)
    g.declare(name, f"extension {owner.name} {{ {'[mutating] ' * is_mutating}{wanted.name} {name}"
                    f"({parameter.type.name} {parameter.text}) {body} }}")
    return f"{place.text if place else f'({g.value(owner)})'}.{name}({converted(g, parameter.type)})"


@rule(STATEMENTS, 2)
def method_call(g):
    call = method(g, VOID)
    return call and f"{call};"


@rule(VALUES)
def overloaded_operator(g, wanted):
    if wanted.kind != "struct":
        return None
    # The right side's type is the operator's own, so that no two overloads meet.
    tag, op = g.name("Tag"), g.choice(["+", "*", "<<", "&&"])
    left, right = Place(g.name("p"), wanted), g.type()
    body = g.body(left, Place("tag.v", right), result=wanted)
    g.declare(tag, f"struct {tag} {{ {right.name} v; }}\n"
                   f"{wanted.name} operator{op}({wanted.name} {left.text}, {tag} tag) {body}")
    return f"({g.value(wanted)} {op} {tag}({g.value(right)}))"
