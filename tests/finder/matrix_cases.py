"""The cases of the matrix: each operator, constructor and built-in function, over the types of its operands."""
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

INTEGERS = ["int8_t", "int16_t", "int", "int64_t", "uint8_t", "uint16_t", "uint", "uint64_t"]
FLOATS = ["half", "float", "double"]
SCALARS = ["bool", *INTEGERS, *FLOATS]
LITERALS = ["2", "-3", "2u", "300", "1.5", "true", "2ll", "1.5h", "1.5l"]
VECTORS = ["bool3", "int3", "uint3", "half3", "float3", "double3", "float2", "float4", "float1", "int1", "int16_t3"]
MATRICES = ["float3x3", "float2x3", "int3x3", "half3x3", "bool3x3"]
ENUMS = ["Plain", "Wide", "Loose"]
EVERYDAY = ["bool", "int", "uint", "half", "float", "2", "1.5", "int3", "half3", "float3"]
MOST = [*EVERYDAY, "int16_t", "uint64_t", "double", "2u", "uint3", "bool3", "float2", "float1", "float3x3", "Plain"]
ALL = SCALARS + LITERALS + VECTORS + MATRICES + ENUMS

# The types that a generic is run with, by its constraint.
CONSTRAINTS = {
    "": ["float"],
    "IComparable": ["int", "float3"],
    "IArithmetic": ["int", "float3", "uint3"],
    "ILogical": ["int", "bool"],
    "IInteger": ["int", "uint3"],
    "IFloat": ["float", "float3", "float3x3"],
    "IDifferentiable": ["float"],
    "__BuiltinType": ["int"],
    "__BuiltinArithmeticType": ["int", "float"],
    "__BuiltinSignedArithmeticType": ["int", "float"],
    "__BuiltinLogicalType": ["uint", "bool"],
    "__BuiltinIntegerType": ["int", "uint16_t"],
    "__BuiltinFloatingPointType": ["float", "half"],
    "__EnumType": ["Plain"],
}
GENERIC = ["T", "vector<T,3>", "vector<T,N>", "matrix<T,3,3>"]
BESIDE_GENERIC = ["2", "1.5", "int", "float", "bool", "float3"]

PRELUDE = """struct Probe { }
enum Plain { P0, P1, P2, P3 }
enum Wide : uint { W0, W1, W2, W3 }
[UnscopedEnum] enum Loose { L0, L1, L2, L3 }
"""

PREFIXES = ["+", "-", "!", "~", "++", "--"]
ARITHMETIC = ["+", "-", "*", "/", "%"]
BITWISE = ["&", "|", "^", "<<", ">>"]
TESTS = ["==", "!=", "<", "<=", ">", ">=", "&&", "||"]
# One operator of each family meets every pair of types, and the others meet the usual ones.
REPRESENTATIVES = ["/", "%", "&", ">>", "==", "<", "&&"]

# The first name of each row stands for those with the same signatures, and meets more types than they do.
FUNCTIONS = {
    1: ["sqrt acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp10 exp2 floor frac log log10 log2 radians "
        "rcp round rsqrt saturate sin sinh tan tanh trunc ddx ddy fwidth ddx_fine ddy_coarse isnan isinf isfinite",
        "fract cospi sinpi tanpi fabs rint", "abs", "sign", "all any", "asfloat", "asint", "asuint", "asfloat16",
        "asint16", "asuint16", "countbits firstbithigh firstbitlow reversebits", "f16tof32", "f32tof16 f32tof16_",
        "length normalize", "determinant", "transpose", "detach", "NonUniformResourceIndex", "D3DCOLORtoUBYTE4",
        "packHalf2x16 packSnorm2x16 packUnorm2x16 packSnorm4x8 packUnorm4x8",
        "packInt4x8 packUint4x8 packInt4x8Clamp packUint4x8Clamp pack_s8 pack_u8 pack_clamp_s8 pack_clamp_u8",
        "unpackHalf2x16ToFloat unpackSnorm2x16ToFloat unpackUnorm2x16ToFloat unpackSnorm4x8ToFloat "
        "unpackUnorm4x8ToFloat unpackInt4x8ToInt32 unpackUint4x8ToUint32 unpack_s8s32 unpack_u8u16",
        "WaveActiveSum WaveActiveProduct WaveActiveMin WaveActiveMax WavePrefixSum WavePrefixProduct",
        "WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor", "WaveReadLaneFirst WaveActiveAllEqual QuadReadAcrossX",
        "WaveActiveAllTrue WaveActiveBallot WaveActiveCountBits", "bit_cast<uint> bit_cast<float3> reinterpret<int>"],
    2: ["max min", "pow atan2 fmod step", "ldexp", "fmax fmin fdim powr copysign nextafter divide", "dot", "cross",
        "distance reflect", "mul", "and or", "asdouble", "dst", "WaveReadLaneAt WaveRotate QuadReadLaneAt"],
    3: ["clamp mad", "lerp smoothstep fma", "select", "max3 min3 median3 fmax3 fmin3 fmedian3", "refract",
        "faceforward", "lit", "dot4add_u8packed dot4add_i8packed"],
}
WRITING_FUNCTIONS = ["modf({0}, {1})", "frexp({0}, {1})", "(sincos({0}, {1}, {1}), {1})"]

MEMBERS = ["add({0})", "mod({0})", "neg()", "toFloat()", "toInt()", "shl(1)", "bitAnd({0})", "not()", "equals({0})",
           "lessThan({0})", "scale(2.0)", "getCount()", "x", "xx", "xyzw", "xg", "_m00", "_11_22"]
INTERFACES = [*filter(None, CONSTRAINTS), "IDifferentiableArithmetic", "IDefaultInitializable", "IRangedValue",
              "ITexelElement", "IAtomicable", "IBitAtomicable", "IArray<float>", "IRWArray<float>", "ICoopElement"]
OTHER_TYPES = ["Ptr<int>", "Optional<int>", "Array<float,2>", "Tuple<int,float>", "CoopVec<float,4>",
               "DifferentialPair<float>", "BFloat16"]

RESOURCES = """Texture2D<float4> plane; Texture2DArray<float> layers; Texture3D<uint2> volume; TextureCube cube;
RWTexture2D<float4> image; Buffer<float4> texels; Sampler2D combined; SamplerState sampler;
SamplerComparisonState comparer; StructuredBuffer<float3> items; RWStructuredBuffer<uint> counts;
RWByteAddressBuffer bytes; groupshared int tally; groupshared float table[4]; RWStructuredBuffer<Atomic<uint>> atoms;
""".replace("\n", " ") + "\n"
RESOURCE_USES = [
    "plane.Sample(sampler, {0})", "plane.SampleLevel(sampler, 0.5, {0})", "plane.Load({0})", "plane[{0}]",
    "plane.SampleGrad(sampler, 0.5, {0}, 0.5)", "plane.Gather(sampler, {0})", "layers.Sample(sampler, {0})",
    "layers.SampleCmp(comparer, {0}, 0.5)", "layers.Load({0})", "volume.Load({0})", "volume[{0}]",
    "cube.SampleBias(sampler, {0}, 1)", "image[{0}]", "image.Load({0})", "(image[uint2(0)] = {0})",
    "(image[{0}] = 1.5)", "texels[{0}]", "texels.Load({0})", "combined.Sample({0})", "items[{0}]", "items.Load({0})",
    "(counts[{0}] = 1)", "(counts[0] += {0})", "bytes.Load({0})", "bytes.Load3({0})", "bytes.Load<float>({0})",
    "(bytes.Store(0, {0}), 1)", "(bytes.Store3(0, {0}), 1)", "table[{0}]", "(table[{0}] = 1)",
    "(InterlockedAdd(tally, {0}), 1)", "(InterlockedMax(counts[0], {0}), 1)", "(InterlockedOr(counts[0], 1, {0}), 1)",
    "(InterlockedAdd(table[0], {0}), 1)", "(bytes.InterlockedAdd(0, {0}), 1)", "atoms[0].add({0})",
    "(atoms[0] += {0})", "(plane.GetDimensions({0}, {0}), 1)", "(items.GetDimensions({0}, {0}), 1)",
    "(printf(\"%d\", {0}), 1)", "(clip({0}), 1)",
]


@dataclass(frozen=True)
class Case:
    """`form` with each operand put in: a literal as it is, and a type as a variable of that type."""
    family: str
    form: str
    operands: tuple[str, ...]
    # That of `T`, or None when the case is not generic.
    constraint: str | None = None
    # What the form needs at file scope. `@` stands for a name that is unique to the case.
    declarations: str = ""
    is_run: bool = True

    def __str__(self) -> str:
        text = self.form.format(*self.operands)
        text += f" where T : {self.constraint}" if self.constraint else ""
        return f"{text} given {self.declarations}" if self.declarations else text


def over(family: str, form: str, *columns: Sequence[str], **more) -> Iterator[Case]:
    return (Case(family, form, operands, **more) for operands in itertools.product(*columns))


def generic_operands(arity: int) -> Iterator[tuple[str, ...]]:
    """One generic type throughout, or beside its component or a known type, on either side."""
    for kind in GENERIC:
        yield (kind,) * arity
        others = BESIDE_GENERIC if kind == "T" else ["T", "1.5"] if kind == GENERIC[2] else ["T", "2"]
        for other in others if arity > 1 else []:
            yield (kind, *[other] * (arity - 1))
            yield (*[other] * (arity - 1), kind)


def generically(family: str, form: str, arity: int) -> Iterator[Case]:
    for constraint, operands in itertools.product(CONSTRAINTS, generic_operands(arity)):
        if operands[0] in LITERALS and re.match(r"\(\{0\} \S*=", form):
            continue
        # Only a built-in scalar is ever a component.
        if constraint.startswith("__Builtin") or not any("<" in operand for operand in operands):
            yield Case(family, form, operands, constraint)


def operators() -> Iterator[Case]:
    for form in [f"{symbol}({{0}})" for symbol in PREFIXES] + ["({0})++"]:
        yield from over("unary", form, ALL)
        yield from generically("unary", form, 1)
    for symbol in ARITHMETIC + BITWISE + TESTS:
        types = ALL if symbol in REPRESENTATIVES else [*EVERYDAY, "Plain", "float3x3"]
        forms = [("binary", f"{{0}} {symbol} {{1}}", types)]
        if symbol not in TESTS:
            forms.append(("compound", f"({{0}} {symbol}= {{1}})", [kind for kind in types if kind not in LITERALS]))
        for family, form, left in forms:
            yield from over(family, form, left, types)
            if symbol in [*REPRESENTATIVES, "+", "*", "!="]:
                yield from generically(family, form, 2)
    yield from over("conditional", "{0} ? {1} : {2}", ["bool"], ALL, ALL)
    yield from over("conditional", "{0} ? {1} : {2}", ["int", "float", "bool3", "int3", "Plain"], EVERYDAY, EVERYDAY)
    yield from generically("conditional", "yes() ? {0} : {1}", 2)
    for form in ["{0}[{1}]", "({0}[{1}] = 1)"]:
        yield from over("index", form, ["float3", "float3x3"], ALL, is_run=False)


def conversions() -> Iterator[Case]:
    types = [kind for kind in ALL if kind not in LITERALS]
    for target in types:
        yield from over("cast", f"{target}({{0}})", ALL)
        yield from over("argument", "@({0})", ALL, declarations=f"{target} @({target} x) {{ return x; }}")
    yield from over("assignment", "({0} = {1})", types, ALL)
    for target in (kind for kind in MOST if kind not in LITERALS):
        yield from over("inout", "(@({0}), {0})", types, declarations=f"void @(inout {target} x) {{ }}")
        yield from generically("cast", f"{target}({{0}})", 1)
        yield from over("optional", "@({0})", MOST,
                        declarations=f"{target} @(Optional<{target}> x) {{ return x.value; }}")
    for constraint, target in itertools.product(CONSTRAINTS, GENERIC):
        if target == "T" or constraint.startswith("__Builtin"):
            sources = ["T", *MOST] if target == "T" else [*GENERIC, *MOST]
            yield from over("cast", f"{target}({{0}})", sources, constraint=constraint)
            yield from over("assignment", "({0} = {1})", [target], sources, constraint=constraint)
    yield from generically("assignment", "({0} = {1})", 2)
    parts = ["float", "int", "bool", "1.5", "Plain", "float1", "float2", "int2", "half2", "float3", "float2x2"]
    for target in ["float2", "float3", "int4", "float2x2", "float2x3"]:
        yield from over("constructor", f"{target}({{0}}, {{1}})", parts, parts)
        yield from over("constructor", f"{target}({{0}}, {{1}}, {{2}})", parts[:2] + parts[6:8], parts[3:7], parts[:7])
    for constraint in CONSTRAINTS:
        for target in ["vector<T,2>", "float2"] if constraint.startswith("__Builtin") else []:
            yield from over("constructor", f"{target}({{0}}, {{1}})", ["T", "2", "1.5"], ["T", "float"],
                            constraint=constraint)


def overloads() -> Iterator[Case]:
    """Which of two functions an argument picks, told by the length of the result."""
    parameters = [*SCALARS, "float3", "int3", "half3", "float1", "float3x3"]
    signatures = [f"({kind} x)" for kind in parameters]
    generics = [f"<T{' : ' + bound if bound else ''}>(T x)" for bound in CONSTRAINTS]
    generics += ["<T, int N>(vector<T, N> x)", "<T : __BuiltinFloatingPointType, int N>(vector<T, N> x)",
                 "<int N>(vector<float, N> x)", "(IFloat x)", "(IArithmetic x)", "(float x, int y = 0)"]
    pairs = [(pair, [*SCALARS, *LITERALS, "int3", "float1", "Plain", "Loose"])
             for pair in itertools.combinations(signatures, 2)]
    pairs += [(pair, EVERYDAY) for pair in itertools.combinations([*generics, "(float x)", "(int3 x)"], 2)]
    for (first, second), arguments in pairs:
        declarations = f"int2 @{first} {{ return 1; }} int3 @{second} {{ return 2; }}"
        yield from over("overload", "@({0})", arguments, declarations=declarations, is_run=False)


def functions() -> Iterator[Case]:
    few = ["int", "half", "float", "2", "float3"]
    usual = {1: ([*ALL, "int4", "uint4", "half2"], [*MOST, "float4", "int4", "uint4"]),
             2: (MOST, [*few, "1.5", "bool", "float3x3"]), 3: (EVERYDAY[:-2] + ["float3"], few[1:])}
    for arity, rows in FUNCTIONS.items():
        for row in rows:
            for index, name in enumerate(row.split()):
                form = f"{name}({', '.join(f'{{{at}}}' for at in range(arity))})"
                # These need neighbours, which a run of one thread does not have.
                is_run = not name.startswith(("dd", "fwidth", "Quad", "WaveRotate", "WaveReadLaneAt"))
                yield from over("function", form, *[usual[arity][index > 0]] * arity, is_run=is_run)
                if index == 0 and is_run:
                    yield from generically("function", form, arity)
                if arity == 3:
                    yield from (Case("function", form, (kind,) * 3) for kind in ALL)
    yield from over("function", "select({0}, {1}, {2})", ["bool3", "bool3x3"], MOST, MOST)
    yield from over("function", "mul({0}, {1})", *[["float2", "int3", "float3x2", "float1x3", *MATRICES]] * 2)
    integers = [*INTEGERS, "2", "2u", "int3", "uint3"]
    yield from over("function", "bitfieldInsert({0}, {1}, 1, 2)", integers, integers)
    yield from over("function", "bitfieldExtract({0}, {1}, 2)", integers, ["uint", "2", "float"])
    variables = [kind for kind in MOST if kind not in LITERALS]
    for form in WRITING_FUNCTIONS:
        yield from over("function", form, MOST, variables)
    for form in RESOURCE_USES:
        yield from over("resource", form, [*MOST, "int2", "uint2", "half2", "float4", "int4", "Loose"], is_run=False)


def members() -> Iterator[Case]:
    """What the interfaces give a number, and which types conform to each."""
    types = [*SCALARS, "int3", "bool3", "half2", "float3", "double2", "double3", "float3x3", "int3x3", "Plain"]
    for member in MEMBERS:
        yield from over("member", f"{{0}}.{member}", types)
        yield from generically("member", f"{{0}}.{member}", 1)
    for interface, kind in itertools.product(INTERFACES, [*types, *OTHER_TYPES]):
        yield Case("conformance", f"@<{kind}>()", (), None, f"int @<U : {interface}>() {{ return 1; }}", is_run=False)


def others() -> Iterator[Case]:
    """The operators on types that are not numbers."""
    numbers = ["int", "float", "2", "bool", "uint2"]
    for kind in OTHER_TYPES:
        for symbol in ["+", "*", "&", "==", "<", "&&", "+=", "="]:
            yield from over("other", f"({{0}} {symbol} {{1}})", [kind], [kind, *numbers], is_run=False)
            yield from over("other", f"({{1}} {symbol} {{0}})", [kind], numbers[:2], is_run=False)
        for form in ["-{0}", "!{0}", "+{0}", "++{0}", "*{0}", "{0}[0]", "max({0}, {0})", "abs({0})", "int({0})"]:
            yield Case("other", form, (kind,), is_run=False)


def all_cases() -> list[Case]:
    return list(dict.fromkeys([*operators(), *conversions(), *overloads(), *functions(), *members(), *others()]))
