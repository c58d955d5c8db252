"""Branches, loops, exits, `defer` and errors."""
from .generator import STATEMENTS, VALUES, VOID, Generator, Place, Type, rule
from .marks import optional


def condition(g: Generator) -> str:
    return g.value(g.scalar("bool"))


@rule(STATEMENTS, 2)
def branch(g):
    return f"if ({condition(g)}) {g.block()}" + optional(f" else {g.block()}") * g.chance(0.5)


@rule(STATEMENTS, 3)
def loop(g):
    name, label = g.name("i"), g.name("outer")
    counter = Place(name, g.scalar(), False)
    is_labelled = g.chance(0.3)
    far = tuple(each for each in g.scope.exits if "outer" in each)
    body = g.block(counter, exits=("break;", "continue;", *far, *[f"break {label};"] * is_labelled))
    head = f"{label}: " * is_labelled
    bound = g.choice(["2", "int(input[6])"])
    return g.choice([f"{head}for (int {name} = 0; {name} < {bound}; {name}++) {body}",
                     f"{head}[ForceUnroll] for (int {name} = 0; {name} < 2; {name}++) {body}",
                     f"{{ int {name} = 0; {head}while ({name}++ < {bound}) {body} }}",
                     f"{{ int {name} = 0; {head}do {body} while (++{name} < {bound}); }}"])


@rule(STATEMENTS, 1.5)
def switch(g):
    chosen = g.type(lambda each: each.kind in ("integer", "enum"))
    if chosen.kind == "enum":
        selector, labels = g.value(chosen), [f"case {chosen.name}.{each}:" for each in "ABCD"]
    else:
        selector, labels = f"{g.value(g.scalar())} & 3", [f"case {each}:" for each in range(4)]
    cases = [f"{label} {g.block(exits=('break;', *g.scope.exits))}{' break;' * g.chance(0.6)}"
             for label in g.sample([*labels, "default:"], 3)]
    return f"switch ({selector}) {{ {' '.join(cases)} }}"


@rule(STATEMENTS, 4)
def leave(g):
    scope = g.scope
    ways = [lambda each=each: each for each in scope.exits]
    if scope.result:
        ways.append(lambda: "return;" if scope.result is VOID else f"return {g.value(scope.result)};")
    if scope.error:
        ways += [lambda: f"throw {g.value(scope.error)};"] * 2
    return f"if ({condition(g)}) {g.choice(ways)()}" if ways else None


@rule(STATEMENTS, 2)
def defer(g):
    return f"defer {g.block(exits=(), result=None, error=None)}"


def tried(g: Generator, wanted: Type, error: Type) -> str:
    name, parameter = g.name("risky"), Place(g.name("p"), g.type())
    with g.function(parameter):
        first = optional(f"if ({condition(g)}) throw {g.value(error)}; ")
    body = g.body(parameter, result=wanted, error=error, first=first)
    g.declare(name, f"{wanted.name} {name}({parameter.type.name} {parameter.text}) throws {error.name} {body}")
    with g.inside(error=None):
        return f"(try {name}({g.value(parameter.type)}))"


@rule(VALUES, 5)
def tried_value(g, wanted):
    return g.scope.error and tried(g, wanted, g.scope.error)


@rule(STATEMENTS, 2)
def catch(g):
    error, name = g.type(lambda each: each.kind in ("enum", "struct", "integer")), g.name("error")
    with g.inside(error=error):
        attempt = f"{g.statements(1)} {optional(tried(g, g.type(), error) + ';')} {g.log()}"
    return f"do {{ {attempt} }} catch ({name}: {error.name}) {{ {g.show(error, name)} {g.block()} }}"
