#include "tests/random/expressions.h"

#include <algorithm>
#include <array>

namespace slanglens::random {

namespace {

using Patterns = std::vector<std::string_view>;

const Patterns& patternsFor(Kind kind) {
    static const std::array<Patterns, kindCount> patterns{{
        {"($f + $f)",
         "($f - $f)",
         "($f * $f)",
         "($f * $f)",
         "sin($f)",
         "sin($f * $f)",
         "cos($f)",
         "tanh($f)",
         "(-$f)",
         "($f / (2.0 + sin($f)))",
         "exp(cos($f))",
         "sqrt(1.5 + sin($f))",
         "log(2.0 + cos($f))",
         "atan($f)",
         "pow(1.5 + sin($f), cos($f))",
         "max($f, $f + $k)",
         "min($f + $k, $f)",
         "abs($f + $k)",
         "clamp($f, -0.61, 0.83)",
         "lerp($f, $f, $f)",
         "($b ? $f : $f)",
         "select($b, $f, $f)",
         "dot($v, $v)",
         "length($v + 3.1)",
         "$v[$3]",
         "$p.total()",
         "choose($b, $f, $f)",
         "$s.size($f)",
         "orElse($o, $f)",
         "chain($f, Disc($f), Spiral($v.xy))",
         "quadratic($f, $f)",
         "quadratic($v, $v).y",
         "measure(Disc($f), $f)",
         "($f * float($i % 3))",
         "($f * no_diff draw())",
         "select($b, $f, $f)",
         "saturate(0.5 + 0.2 * $f)",
         "determinant($m)"},
        {"float3($f, $f, $f)", "float3($f)", "($v + $v)", "($v * $v)", "($v * $f)", "sin($v)", "$v.zxy", "$v.xxz",
         "cross($v, $v)", "normalize(sin($v) + 2.0)", "select($v > $k, $v, $v)", "float3($v.yz, $f)",
         "float3(mul($m, $v.xy), $f)", "float3($f, mul($v.zx, $m))", "choose($b, $v, $v)", "reflect($v, sin($v))"},
        {"float2x2($f, $f, $f, $f)", "mul($m, $m)", "transpose($m)", "($m * $m)", "($m + $f)"},
        {"row($f, $f)", "choose($b, $a, $a)"},
        {"Pack($f, $f, $i)", "choose($b, $p, $p)"},
        {"($i + 1)", "($i + $i)", "(($i * 3) % 7)", "($b ? $i : 2)"},
        {"shape($b, $f)", "turned($s, $f)"},
        {"when($b, $f)", "choose($b, $o, $o)"},
        {"split($f, $f)", "choose($b, $t, $t)"},
        {"spot($f, $f)", "choose($b, $w, $w)"},
    }};
    return patterns[static_cast<size_t>(kind)];
}

}  // namespace

std::string typeName(Kind kind) {
    static const std::array<const char*, kindCount> names{
        "float", "float3", "float2x2", "float[4]", "Pack", "int", "IShape", "Optional<float>", "Tuple<float, float2>",
        "Spot"};
    return names[static_cast<size_t>(kind)];
}

std::string Expressions::pick(const Patterns& patterns, int depth) {
    return expand(patterns[below(patterns.size())], depth);
}

std::string Expressions::expand(std::string_view pattern, int depth) {
    std::string text;
    for (size_t i = 0; i < pattern.size(); ++i) {
        text += pattern[i] == '$' ? placeholder(pattern[++i], depth) : std::string(1, pattern[i]);
    }
    return text;
}

std::string Expressions::placeholder(char letter, int depth) {
    if (const size_t kind = std::string_view("fvmapisotw").find(letter); kind != std::string_view::npos) {
        return value(static_cast<Kind>(kind), depth);
    }
    if (letter == 'k') return "0." + std::to_string(101 + below(898));
    if (letter == 'b') {
        if (depth > 0 && oneIn(5)) return pick({"($b && $b)", "($b || $b)"}, depth - 1);
        return pick({"($f > $k)", "($f < $f + 0.0137)", "($i % 2 == 0)", "($i > 1)"}, 0);
    }
    if (oneIn(2)) return std::to_string(below(letter - '0'));
    return leaf(Kind::Int) + " % " + letter;
}

std::string Expressions::value(Kind kind, int depth) {
    return depth <= 0 || oneIn(4) ? leaf(kind) : pick(patternsFor(kind), depth - 1);
}

std::string Expressions::partOf(const Variable& variable, Kind kind) {
    if (variable.kind == kind) return variable.name;
    if (kind != Kind::Float) return "";
    switch (variable.kind) {
    case Kind::Vector: return variable.name + pick({".x", ".y", ".z", "[$3]"}, 0);
    case Kind::Matrix: return variable.name + pick({"[$2][$2]", "._m01"}, 0);
    case Kind::Array: return variable.name + expand("[$4]", 0);
    case Kind::Pack: return variable.name + pick({".a", ".b.x", ".b[$2]", ".c[$2]", ".doubled", "[$2]"}, 0);
    case Kind::Tuple: return variable.name + pick({"._0", "._1[$2]"}, 0);
    case Kind::Spot: return variable.name + pick({".height", ".at[$2]"}, 0);
    default: return "";
    }
}

std::string Expressions::leaf(Kind kind) {
    for (int attempt = 0; attempt < 8 && !scope.empty(); ++attempt) {
        std::string part = partOf(scope[below(scope.size())], kind);
        if (!part.empty()) return part;
    }
    if (kind == Kind::Float) return placeholder('k', 0);
    if (kind == Kind::Int) return std::to_string(below(4));
    return expand(patternsFor(kind).front(), 0);
}

std::string Expressions::place(Kind kind, std::vector<std::string>& taken) {
    for (int attempt = 0; attempt < 12 && !scope.empty(); ++attempt) {
        const Variable variable = scope[below(scope.size())];
        if (!variable.isWritable || std::find(taken.begin(), taken.end(), variable.name) != taken.end()) continue;
        std::string part = partOf(variable, kind);
        if (part.empty()) continue;
        taken.push_back(variable.name);
        return part;
    }
    return "";
}

}  // namespace slanglens::random
