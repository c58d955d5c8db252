#include "tests/random/oracle.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "autodiff/differentiate.h"
#include "interp/interpreter.h"
#include "opt/passes.h"
#include "pipeline/compile.h"
#include "tests/support/memory_host.h"

namespace slanglens::random {

namespace {

using Numbers = std::vector<double>;

constexpr const char* path = "/random.slang";
constexpr double step = 0x1p-20;

/// The elements of what `probe` returns.
enum Slot : uint8_t {
    value,
    forwardValue,
    tangent,
    gradientAlong,
    primalEffects,
    forwardEffects,
    backwardEffects,
    forwardOverForward,
    backwardOverForward,
    forwardOverBackward,
    backwardOverBackward,
};

constexpr const char* probe = R"(
[Differentiable] float along(float[4] g, no_diff float[4] v) { return g[0] * v[0] + g[1] * v[1] + g[2] * v[2] + g[3] * v[3]; }
[Differentiable] float slope(float[4] x, no_diff float[4] v) { return fwd_diff(f)(diffPair(x, v)).d; }
#if SECOND_ORDER
[Differentiable] float gradient(float[4] x, no_diff float[4] v) { var p = diffPair(x); bwd_diff(f)(p, 1.0); return along(p.d, v); }
#endif

float[11] probe(float[4] x, float[4] v)
{
    float[11] r = {};
    effects = 0; r[0] = f(x); r[4] = effects;
    effects = 0; let pair = fwd_diff(f)(diffPair(x, v)); r[1] = pair.p; r[2] = pair.d; r[5] = effects;
    effects = 0; var p = diffPair(x, v); bwd_diff(f)(p, 1.0); r[3] = along(p.d, v); r[6] = effects;
#if SECOND_ORDER
    effects = 0; r[7] = fwd_diff(slope)(diffPair(x, v), v).d;
    effects = 0; bwd_diff(slope)(p, v, 1.0); r[8] = along(p.d, v);
    effects = 0; r[9] = fwd_diff(gradient)(diffPair(x, v), v).d;
    effects = 0; bwd_diff(gradient)(p, v, 1.0); r[10] = along(p.d, v);
#endif
    return r;
}
)";

std::string withProbe(const Program& program, bool secondOrder) {
    return fmt::format("#define SECOND_ORDER {}\n{}{}", secondOrder ? 1 : 0, toSource(program), probe);
}

struct Point {
    Numbers x;
    Numbers direction;
};

Point pointFor(uint64_t seed) {
    std::mt19937_64 engine(seed);
    Point point;
    for (Numbers* numbers : {&point.x, &point.direction}) {
        for (int i = 0; i < inputCount; ++i) numbers->push_back((static_cast<double>(engine() % 6144) - 3071.5) / 2048);
    }
    return point;
}

bool isNear(double left, double right, double tolerance) {
    return std::abs(left - right) <= tolerance * std::max({1.0, std::abs(left), std::abs(right)});
}

void expectNear(const char* kind, double left, double right, double tolerance) {
    if (!isNear(left, right, tolerance)) throw Finding{kind, fmt::format("{} against {}", left, right)};
}

Numbers run(ir::Module& module, const Point& point, double distance, bool doublePrecision = true) {
    std::vector<interp::Values> arguments(2);
    for (int i = 0; i < inputCount; ++i) {
        arguments[0].push_back(Scalar::ofReal(ScalarKind::Double, point.x[i] + distance * point.direction[i]));
        arguments[1].push_back(Scalar::ofReal(ScalarKind::Double, point.direction[i]));
    }
    Diagnostics diagnostics;
    const interp::CallResult result =
        interp::call(module, module.roots.front(), arguments, {}, {doublePrecision}, diagnostics);
    if (diagnostics.size() > 0) throw Finding{"the run", diagnostics.items().front().message};
    Numbers numbers;
    for (const Scalar& number : result.result) numbers.push_back(number.real());
    return numbers;
}

/// Constants are folded in single precision, and not at the same stage everywhere.
constexpr double agreement = 2e-4;

void compareModes(const Numbers& here) {
    expectNear("forward mode's value against the function's", here[forwardValue], here[value], agreement);
    expectNear("reverse against forward mode", here[gradientAlong], here[tangent], agreement);
    expectNear("side effects in forward mode", here[forwardEffects], here[primalEffects], 0);
    expectNear("side effects in reverse mode", here[backwardEffects], here[primalEffects], 0);
    for (const Slot slot : {backwardOverForward, forwardOverBackward, backwardOverBackward}) {
        expectNear("the mixes of second order", here[slot], here[forwardOverForward], agreement);
    }
}

/// Returns false when the two sides differ too much for a difference to say anything.
bool compareWithDifference(const char* kind, double below, double here, double above, double derivative) {
    if (!isNear((above - here) / step, (here - below) / step, 1e-3)) return false;
    expectNear(kind, derivative, (above - below) / (2 * step), 1e-3);
    return true;
}

}  // namespace

class Oracle::Compiler {
public:
    /// Differentiated, but not optimized.
    std::unique_ptr<ir::Module> compile(const std::string& source) {
        host_.files[path] = source;
        workspace_.fileChanged(path);
        Diagnostics diagnostics;
        std::unique_ptr<ir::Module> module =
            pipeline::lowerSelection(workspace_, {.path = path, .function = "probe"}, {}, diagnostics);
        if (module != nullptr && autodiff::differentiate(*module, diagnostics)) return module;
        const auto error =
            std::find_if(diagnostics.items().begin(), diagnostics.items().end(),
                         [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Error; });
        throw Finding{fmt::format("compiling: {}", error->kind->code), error->message};
    }

private:
    test::MemoryHost host_;
    workspace::Workspace workspace_{host_};
};

Oracle::Oracle() : compiler_(std::make_unique<Compiler>()) {}
Oracle::~Oracle() = default;

Finding Oracle::judge(const Program& program, uint64_t seed) {
    try {
        const std::unique_ptr<ir::Module> module = compiler_->compile(withProbe(program, program.checksSecondOrder));
        const Point point = pointFor(seed);
        const Numbers here = run(*module, point, 0);
        compareModes(here);

        const Numbers below = run(*module, point, -step);
        const Numbers above = run(*module, point, step);
        const bool isSmooth = compareWithDifference("forward mode against differences", below[value], here[value],
                                                    above[value], here[tangent]);
        if (isSmooth && program.checksSecondOrder) {
            compareWithDifference("second order against differences", below[tangent], here[tangent], above[tangent],
                                  here[forwardOverForward]);
        }

        opt::optimize(*module);
        const Numbers optimized = run(*module, point, 0);
        for (size_t i = 0; i < here.size(); ++i)
            expectNear("optimized against unoptimized", optimized[i], here[i], agreement);
        return {"", "", !isSmooth};
    } catch (const Finding& finding) {
        return finding;
    } catch (const InternalError& fault) {
        compiler_ = std::make_unique<Compiler>();
        return {"a fault of the compiler", fault.what()};
    }
}

std::string Oracle::asTestCase(const Program& program, uint64_t seed) {
    const std::string source = withProbe(program, false);
    const std::unique_ptr<ir::Module> module = compiler_->compile(source);
    const Point point = pointFor(seed);
    const Numbers exact = run(*module, point, 0);
    const Numbers nearby = run(*module, point, step);
    std::string expected;
    for (size_t i = 0; i <= backwardEffects; ++i) {
        if (!isNear(exact[i], nearby[i], 1e-4)) return "";
        expected += fmt::format(" {:.7g}", exact[i]);
    }
    const auto list = [](const Numbers& v) {
        return fmt::format("{{ {} + z, {} + z, {} + z, {} + z }}", v[0], v[1], v[2], v[3]);
    };
    return fmt::format(
        "// expect:{}\nRWStructuredBuffer<float> result;\n{}\n[shader(\"compute\")] [numthreads(1, 1, 1)]\n"
        "void computeMain(uint3 id: SV_DispatchThreadID)\n{{\n    float z = id.x;\n    let r = probe({}, {});\n"
        "    for (int i = 0; i < 7; i++) result[i] = r[i];\n}}\n",
        expected, source, list(point.x), list(point.direction));
}

}  // namespace slanglens::random
