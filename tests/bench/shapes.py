"""Programs that grow in one dimension. Each is its files, of which `main.slang` has `loss` and an entry point."""

ENTRY = """
RWStructuredBuffer<float3> gradient;
[shader("compute")] [numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(gradient[1]);
    bwd_diff(loss)(x, 1.0);
    gradient[0] = x.d;
}
"""


def function(name, body):
    return f"[Differentiable]\npublic float {name}(float3 x)\n{{\n{body}}}\n"


def each(size, text):
    """`#` counts from 1, and `@` is one less."""
    return "".join(text.replace("#", str(n)).replace("@", str(n - 1)) for n in range(1, size + 1))


def program(before, body):
    return {"main.slang": before + function("loss", body) + ENTRY}


def total(terms):
    return f"    float total = 0;\n{terms}    return total;\n"


def steps(count):
    """Straight code, branches and loops, each step reading the one before."""
    kinds = [
        "    float v{n} = sin(v{m} * x.y) + x.z * {n};\n",
        "    float v{n} = v{m};\n    if (v{n} > x.x) v{n} *= x.y; else v{n} += exp(x.z);\n",
        "    float v{n} = dot(normalize(x + v{m}), x.zxy);\n",
        "    float v{n} = 0;\n    [MaxIters(4)] for (int i = 0; i < int(x.x); i++) v{n} = v{n} * x.y + v{m};\n",
    ]
    lines = "".join(kinds[n % len(kinds)].format(n=n, m=n - 1) for n in range(1, count + 1))
    return f"    float v0 = x.x;\n{lines}    return v{count};\n"


def function_length(size):
    return program("", steps(size))


def assignments(size):
    return program("", total(each(size, "    total = sin(total) * 0.5 + x.x;\n")))


def call_depth(size):
    return program(
        function("f0", steps(2)) + each(size, function("f#", "    return sin(f@(cos(x * x.yzx + #))) * x.x;\n")),
        f"    return f{size}(x);\n",
    )


def functions(size):
    return program(each(size, function("f#", steps(4))), total(each(size, "    total += f#(x);\n")))


def modules(size):
    parts = {f"part{m}.slang": each(20, function(f"f{m}_#", steps(8))) for m in range(1, size + 1)}
    return parts | program(each(size, "import part#;\n"), total(each(size, "    total += f#_1(x);\n")))


def import_depth(size):
    parts = {
        f"part{m}.slang": f"import part{m - 1};\n" + function(f"f{m}", f"    return sin(f{m - 1}(x));\n")
        for m in range(1, size + 1)
    }
    return (
        parts
        | {"part0.slang": function("f0", steps(2))}
        | program(f"import part{size};\n", f"    return f{size}(x);\n")
    )


def importers(size):
    users = {
        f"group{n // 50}/user{n}.slang": "import main;\nfloat use(float3 x) { return loss(x); }\n" for n in range(size)
    }
    return users | program("", steps(4))


def headers(size):
    parts = {f"part{m}.slangh": "#pragma once\n" + function(f"f{m}", steps(2)) for m in range(1, size + 1)}
    return parts | program(
        "".join(f'#include "{name}"\n' for name in parts), total(each(size, "    total += f#(x);\n"))
    )


def long_line(size):
    return program(
        f"static const float3 table[] = {{{each(size, 'float3(0.#, 0.25, 0.5), ')}}};\n",
        "    return dot(x, table[1]);\n",
    )


def one_line(size):
    return {"main.slang": functions(size)["main.slang"].replace("\n", " ")}


def fields(size):
    return program(
        f"struct Wide : IDifferentiable\n{{\n{each(size, '    float f#;' + chr(10))}}}\n",
        "    Wide wide;\n" + each(size, "    wide.f# = x.x * #;\n") + total(each(size, "    total += sin(wide.f#);\n")),
    )


def conformers(size):
    types = each(size, "struct S# : IShape { [Differentiable] float area(float x) { return x * #; } }\n")
    return program(
        "interface IShape { [Differentiable] float area(float x); }\n"
        + types
        + "[Differentiable] float areaOf<T : IShape>(T shape, float x) { return shape.area(x); }\n",
        total(each(size, "    S# s#; total += areaOf(s#, x.x);\n")),
    )


def extensions(size):
    """Blanket ones, each for one rank of a tensor."""
    ranks = each(size, "extension<T, A : IRanked<T, #>> A { T at#() { return this.first(); } }\n")
    return program(
        "interface IRanked<T, let N : int> { T first(); }\n"
        "struct Ranked<let N : int> : IRanked<float, N> { float first() { return N; } }\n" + ranks,
        total(each(size, "    total += x.x * no_diff Ranked<#>().at#();\n")),
    )


def written_rules(size):
    rules = each(
        size,
        "float f#(float x) { return x * #; }\n"
        "[BackwardDerivativeOf(f#)]\n"
        "void back#(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d * #); }\n",
    )
    return program(rules, total(each(size, "    total += f#(x.x);\n")))


def macros(size):
    return program(
        "".join(f"#define M{n}(v) (sin(v) * {n})\n" for n in range(1, size + 1)),
        total(each(size, "    total += M#(x.y);\n")),
    )


def buffers(size):
    return program(
        each(size, "StructuredBuffer<float> b#;\n"), total(each(size, "    total += x.x * no_diff b#[0];\n"))
    )


def cases(size):
    return program(
        "",
        total("    switch (int(x.z))\n    {\n" + each(size, "    case #: total = x.x * x.y * #; break;\n") + "    }\n"),
    )


def warnings(size):
    return program(each(size, "int narrow#(float x) { float unused; int n = x; return n; }\n"), steps(4))


# With the usual size of each.
SHAPES = {
    generate.__name__.replace("_", "-"): (generate, size)
    for generate, size in (
        (function_length, 200),
        (assignments, 200),
        (call_depth, 25),
        (functions, 50),
        (modules, 20),
        (import_depth, 20),
        (importers, 200),
        (headers, 30),
        (long_line, 400),
        (one_line, 50),
        (fields, 50),
        (conformers, 50),
        (extensions, 10),
        (written_rules, 50),
        (macros, 200),
        (buffers, 50),
        (cases, 50),
        (warnings, 100),
    )
}
