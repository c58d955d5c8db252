"""Calls: directions, default arguments, overloads and lambdas."""
from dataclasses import replace

from .generator import STATEMENTS, VALUES, VOID, Place, rule
from .initialization import initializer
from .numbers import converted, other_number, scalar


@rule(VALUES, 5)
def call(g, wanted):
    name, parameters, written, arguments, first = g.name("function"), [], [], [], ""
    for _ in range(g.randint(1, 3)):
        direction = g.choice(["", "", "const ", "inout ", "inout ", "out "])
        place = g.place(is_written=True) if "out" in direction else None
        if "out" in direction and not place:
            direction = ""
        # What a callee sees through two names for one variable is not defined.
        if place and any(place.text.split(".")[0].split("[")[0] in other
                         for other in [*arguments, "this", *(each.text for each in g.globals)]):
            place, direction = None, ""
        held = place.type if place else g.type()
        parameters.append(Place(g.name("p"), held, direction != "const "))
        written.append(f"{direction}{held.name} {parameters[-1].text}")
        arguments.append(place.text if place else initializer(g, held))
        if direction == "out ":
            first += f"{parameters[-1].text} = {held.plain}; "
    if g.chance(0.25):
        held = g.type()
        parameters.append(Place(g.name("p"), held))
        with g.function():
            written.append(f"{held.name} {parameters[-1].text} = {initializer(g, held)}")
    attribute = g.choice(["", "", "", "[ForceInline] "])
    body = g.body(*parameters, result=wanted, first=first)
    g.declare(name, f"{attribute}{wanted.name} {name}({', '.join(written)}) {body}")
    return f"{name}({', '.join(arguments)})"


@rule(STATEMENTS, 4)
def call_statement(g):
    return f"{call(g, VOID)};"


@rule(STATEMENTS)
def called_twice(g):
    text = call(g, VOID)
    return f"{{ {text}; {text}; }}"


@rule(STATEMENTS)
def overloads(g):
    name = g.name("overloaded")
    types = list(dict.fromkeys(scalar(g) if g.chance(0.7) else g.type() for _ in range(3)))
    for each in types:
        g.declare(name, f"void {name}({each.name} v) {{ {g.log()} }}")
    if g.chance(0.3):
        g.declare(name, f"void {name}<T>(T v) {{ {g.log()} }}")
    argument = other_number(g, g.scalar()) if g.chance(0.4) else converted(g, g.choice(types))
    return f"{name}({argument});"


@rule(STATEMENTS, 2)
def lambda_call(g):
    name, parameter, result = g.name("lambda"), Place(g.name("p"), g.type()), g.type()
    captured = [replace(each, is_writable=False) for each in g.scope.variables if "this" not in each.text]
    text = f"let {name} = ({parameter.type.name} {parameter.text}) => {g.body(*captured, parameter, result=result)};"
    between = g.block()
    called = f"{name}({g.value(parameter.type)})"
    if g.chance(0.4):
        apply = g.name("apply")
        kind = f"IFunc<{result.name}, {parameter.type.name} >"
        head = g.choice([f"({kind} f", f"<F : {kind} >(F f"])
        g.declare(apply, f"{result.name} {apply}{head}, {parameter.type.name} v) {{ return f(v); }}")
        called = f"{apply}({name}, {called[len(name) + 1:]}"
    return f"{{ {text} {between} {g.show(result, called)} }}"
