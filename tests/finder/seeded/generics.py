"""Generic functions and structs, packs, and interface values."""
from .aggregates import array_of
from .generator import STATEMENTS, TYPES, VALUES, Part, Place, Type, rule
from .marks import optional
from .structs import struct


@rule(VALUES)
def generic_call(g, wanted):
    if "Shape" in wanted.name:
        return None
    name = g.name("generic")
    body = g.choice(["return c ? a : b;", "T v[2] = { a, b }; return v[int(c)];", "if (c) a = b; return a;",
                     "Optional<T> v = none; if (c) v = a; if (let w = v) return w; return b;",
                     "let v = makeTuple(a, b); return c ? v._1 : v._0;", "let f = () => a; a = b; return f();",
                     "static uint calls = 0; see(calls++); return a;"])
    g.declare(name, f"T {name}<T>(bool c, T a, T b) {{ {body} }}")
    written = f"<{wanted.name} >" * g.chance(0.4)
    return f"{name}{written}({g.value(g.scalar('bool'))}, {g.value(wanted)}, {g.value(wanted)})"


@rule(VALUES)
def generic_arithmetic(g, wanted):
    if wanted.kind not in ("integer", "float"):
        return None
    name, count = g.name("total"), g.randint(1, 3)
    bound = g.choice(["IArithmetic", "__BuiltinArithmeticType", "IInteger" if wanted.kind == "integer" else "IFloat"])
    step = g.choice(["sum = sum + v[i];", "sum = v[i] - sum;", "if (v[i] < sum) sum = v[i];"])
    g.declare(name, f"T {name}<T : {bound}, let N : int>(T v[N]) {{ T sum = T(N); "
                    f"for (int i = 0; i < N; i++) {step} return sum; }}")
    return f"{name}({g.value(array_of(g, wanted, count))})"


@rule(TYPES)
def generic_struct(g):
    held, box, count = g.type(lambda each: "Shape" not in each.name), g.name("Box"), g.randint(1, 4)
    g.declare(box, f"struct {box}<T, let N : int> {{ T held; int size = N * 2; static const int limit = N + 1; "
                   f"property T alias {{ get {{ {g.log()} return held; }} "
                   "set { held = newValue; size += limit; } } }")
    name = f"{box}<{held.name}, {count}>"
    made = Type(name, "box", f"{name}({held.plain})", listed=[held, g.scalar()], has_default=held.has_default)
    made.parts = [Part(lambda: ".held", held), Part(lambda: ".size", g.scalar()),
                  Part(lambda: ".alias", held, is_stored=False, is_computed=True)]
    made.makers = [lambda: f"{name}({g.value(held)})"]
    return g.known(made)


@rule(STATEMENTS)
def pack(g):
    name, types = g.name("packed"), [g.type(lambda each: each.kind == "integer") for _ in range(g.randint(1, 3))]
    types = [each if each.kind == "integer" else g.scalar() for each in types]
    body = g.choice(["expand see((each v).toUInt());", "see(countof(T));",
                     "let t = makeTuple(expand each v); expand see((each t).toUInt());"])
    g.declare(name, f"void {name}<each T : IInteger>(expand each T v) {{ {body} }}")
    return f"{name}({', '.join(g.value(each) for each in types)});"


@rule(TYPES, 2)
def interface(g):
    name, held = g.name("Shape"), g.type(lambda each: "Shape" not in each.name and each.kind != "struct")
    g.declare(name, f"interface {name} {{ void show(); {held.name} get(); [mutating] void change({held.name} v); "
                    f"static int id(); int twice() {{ show(); return id() * 2; }} }}")

    def members(fields):
        fixed = [Place(each.text, each.type, False) for each in fields]
        return (f"void show() {{ {' '.join(g.show(each.type, each.text) for each in fields)} }}\n"
                f"    {held.name} get() {g.body(*fixed, result=held)}\n"
                f"    [mutating] void change({held.name} v) {g.body(*fields, Place('v', held))}\n"
                f"    static int id() {{ return {g.randrange(100)}; }}")

    conformers = [struct(g, name, members) for _ in range(2)]
    pick = g.name("pick")
    g.declare(pick, f"{name} {pick}(bool c, {conformers[0].name} a, {conformers[1].name} b) "
                    "{ if (c) return a; return b; }")
    made = Type(name, "interface", f"{pick}(true, {conformers[0].plain}, {conformers[1].plain})", held,
                shown="v.show();", has_default=False, conformers=conformers)
    made.parts = [Part(lambda: ".get()", held, is_writable=False, is_stored=False),
                  Part(lambda: ".twice()", g.scalar(), is_writable=False, is_stored=False)]
    made.makers = [lambda: f"{pick}({', '.join(g.value(each) for each in [g.scalar('bool'), *conformers])})"]
    return g.known(made)


@rule(STATEMENTS, 4)
def dispatch(g):
    interfaces = [each for each in g.types.values() if each.kind == "interface"]
    if not interfaces:
        return None
    shape = g.choice(interfaces)
    conformer, place, name = g.choice(shape.conformers), g.place(shape, is_written=True), g.name("using")
    way = g.randrange(5)
    if way == 0 and place:
        return f"{place.text}.change({g.value(shape.element)});"
    if way == 1 and place:
        return f"{place.text} = {g.value(conformer)};"
    if way == 2:
        return f"{{ let {name} = {g.value(shape)}; see(uint({name} is {conformer.name})); }}"
    if way == 3:
        first = f"let v = {g.value(shape)};"
        return f"{{ {first} if (let {name} = v as {conformer.name}) {{ {g.show(conformer, name)} }} }}"
    g.declare(name, f"void {name}<T : {shape.name}>(T v) {{ see(T.id()); {optional('v.change(v.get());')} v.show(); }}")
    return f"{name}({g.value(g.choice([shape, conformer]))});"
