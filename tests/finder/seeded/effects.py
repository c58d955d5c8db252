"""Assignments, and expressions whose order of evaluation shows."""
from .generator import STATEMENTS, VALUES, Generator, Type, rule
from .numbers import component_of, converted, operation


def change(g: Generator, wanted: Type | None) -> str | None:
    place = g.place(wanted, is_written=True)
    if not place:
        return None
    if component_of(place.type).kind in ("integer", "float") and g.chance(0.25):
        return g.choice(["{}++", "{}--", "++{}", "--{}"]).format(place.text)
    chosen = operation(g, place.type) if g.chance(0.5) else None
    return f"{place.text} {chosen[0]}= {chosen[1]}" if chosen else f"{place.text} = {converted(g, place.type)}"


@rule(STATEMENTS, 10)
def assignment(g):
    text = change(g, None)
    return text and f"{text};"


@rule(VALUES, 4)
def assignment_as_value(g, wanted):
    text = change(g, wanted)
    return text and f"({text})"


@rule(STATEMENTS, 4)
def shown(g):
    held = g.type()
    return g.show(held, g.value(held))


@rule(STATEMENTS, 0.5)
def ignored(g):
    place = g.place()
    return place and f"{place.text};"


@rule(VALUES, 2)
def logged(g, wanted):
    name = g.name("logged")
    g.declare(name, f"{wanted.name} {name}({wanted.name} v) {{ {g.log()} return v; }}")
    return f"{name}({g.value(wanted)})"


@rule(VALUES)
def comma(g, wanted):
    first = change(g, None)
    return first and f"({first}, {g.value(wanted)})"


@rule(VALUES, 2)
def conditional(g, wanted):
    return f"({g.value(g.scalar('bool'))} ? {g.value(wanted)} : {g.value(wanted)})"


@rule(VALUES, 3)
def short_circuit(g, wanted):
    return f"({g.value(wanted)} {g.choice(['&&', '||'])} {g.value(wanted)})" if wanted.kind == "bool" else None
