"""Scalars, vectors and matrices. Floats stay small multiples of a power of two, so that no result is rounded."""
from .generator import TYPES, VALUES, Generator, Part, Type, rule

INTEGERS = ["int", "uint", "int16_t", "uint16_t", "uint8_t", "int8_t", "int64_t", "uint64_t"]


def component_of(shape: Type) -> Type:
    return component_of(shape.element) if shape.kind in ("vector", "matrix") else shape


def vector_of(g: Generator, element: Type, count: int) -> Type:
    name = f"{element.name}{count}"
    if name in g.types:
        return g.types[name]
    made = g.known(Type(name, "vector", f"{name}(1)", element, count, listed=[element] * count,
                        is_data=element.is_data))
    letters = "xyzw"[:count]
    made.parts = [Part(lambda letter=letter: f".{letter}", element) for letter in letters]
    made.parts.append(Part(lambda: f"[{g.index(count)}]", element, is_stored=False))
    pair = vector_of(g, element, 2)
    made.parts.append(Part(lambda: "." + "".join(g.sample(letters, 2)), pair, is_stored=False, is_computed=True))
    made.makers = [lambda: f"{name}({', '.join(g.value(element) for _ in letters)})",
                   lambda: f"{name}({g.value(element)})"]
    if count > 2:
        made.makers.append(lambda: f"{name}({g.value(pair)}{f', {g.value(element)}' * (count - 2)})")
    return made


@rule(TYPES, 3)
def scalar(g):
    return g.scalar(g.choice([*INTEGERS, "float", "double", "bool"]))


@rule(TYPES, 2)
def vector(g):
    return vector_of(g, g.scalar(g.choice(["int", "uint", "float", "float", "bool"])), g.randint(2, 4))


@rule(TYPES)
def matrix(g):
    element, rows, columns = g.scalar(g.choice(["float", "float", "int"])), g.randint(2, 3), g.randint(2, 3)
    row = vector_of(g, element, columns)
    name = f"{element.name}{rows}x{columns}"
    made = Type(name, "matrix", f"{name}(1)", row, rows, listed=[row] * rows)
    made.parts = [Part(lambda index=index: f"[{index}]", row) for index in range(rows)]
    made.parts += [Part(lambda: f"[{g.index(rows)}]", row, is_stored=False),
                   Part(lambda: f"._m{g.randrange(rows)}{g.randrange(columns)}", element, is_stored=False),
                   Part(lambda: g.choice(["._m00_m11", "._21_12"]), vector_of(g, element, 2), is_stored=False,
                        is_computed=True)]
    made.makers = [lambda: f"{name}({', '.join(g.value(row) for _ in range(rows))})",
                   lambda: f"{name}({g.value(element)})"]
    return g.known(made)


def operation(g: Generator, wanted: Type) -> tuple[str, str] | None:
    """An operator, and a right side for which it is defined."""
    component = component_of(wanted)
    if component.kind == "float":
        op = g.choice("+-*/")
        return op, g.value(wanted) if op in "+-" else f"{component.name}(2)"
    if component.kind != "integer":
        return None
    op = g.choice(["+", "-", "*"] + ([] if wanted.kind == "matrix" else ["&", "|", "^", "<<", ">>", "/", "%"]))
    right = g.value(wanted)
    if op in ("<<", ">>", "/", "%"):
        right = f"(({right} & {component.name}(3)) + {component.name}(1))"
    return op, right


@rule(VALUES, 4)
def arithmetic(g, wanted):
    chosen = operation(g, wanted)
    return chosen and f"({g.value(wanted)} {chosen[0]} {chosen[1]})"


@rule(VALUES)
def negation(g, wanted):
    op = {"float": "-", "integer": g.choice("-~"), "bool": "!"}.get(wanted.kind)
    return op and f"({op}({g.value(wanted)}))"


@rule(VALUES, 6)
def comparison(g, wanted):
    if wanted.kind != "bool":
        return None
    compared = g.type(lambda each: each.kind in ("integer", "float", "enum"))
    return f"({g.value(compared)} {g.choice(['<', '==', '!=', '>='])} {g.value(compared)})"


def other_number(g: Generator, wanted: Type) -> str:
    """A scalar whose conversion to the wanted one is defined and exact."""
    source = scalar(g)
    if source.kind == "float" and wanted.kind == "integer" and wanted.name not in ("int", "int64_t"):
        source = g.scalar()
    text = g.value(source)
    return f"({text} & {source.name}(15))" if source.kind == "integer" and wanted.kind == "float" else text


def converted(g: Generator, wanted: Type) -> str:
    """A value of the type, or one that converts to it implicitly."""
    if component_of(wanted).kind in ("integer", "float", "bool") and g.chance(0.25):
        return other_number(g, component_of(wanted))
    return g.value(wanted)


@rule(VALUES, 2)
def cast(g, wanted):
    if component_of(wanted).kind not in ("integer", "float", "bool"):
        return None
    return g.choice(["{}({})", "(({}){})"]).format(wanted.name, other_number(g, component_of(wanted)))


@rule(VALUES, 2)
def made(g, wanted):
    return g.choice(wanted.makers)()


@rule(VALUES, 2)
def part_of_value(g, wanted):
    found = [(whole, part) for whole in g.types.values() for part in whole.parts if part.type is wanted]
    if not found:
        return None
    whole, part = g.choice(found)
    return f"({g.value(whole)}){part.suffix()}"
