// Programs are compiled with `double` for `float`. Running a `float` program in double precision would not do: each
// mode folds other constants, in single precision, and a steep program magnifies that.
#include "tests/random/oracle.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>

#include "autodiff/differentiate.h"
#include "interp/call.h"
#include "opt/passes.h"
#include "pipeline/compile.h"
#include "tests/support/memory_host.h"

namespace slanglens::random {

namespace {

using Numbers = std::vector<double>;

constexpr const char* path = "/random.slang";
constexpr int pointsToTry = 6;
/// Between two ways of differentiating, which differ only by rounding.
constexpr double modeTolerance = 1e-8;
constexpr double differenceTolerance = 1e-6;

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

float[11] probe(DifferentialPair<float[4]> point)
{
    let x = point.p;
    let v = point.d;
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

Point drawPoint(std::mt19937_64& engine) {
    Point point;
    for (Numbers* numbers : {&point.x, &point.direction}) {
        for (int i = 0; i < inputCount; ++i) numbers->push_back((static_cast<double>(engine() % 6144) - 3071.5) / 2048);
    }
    return point;
}

bool isNear(double left, double right, double tolerance) {
    return std::isfinite(left - right) &&
           std::abs(left - right) <= tolerance * std::max({1.0, std::abs(left), std::abs(right)});
}

/// A loop can make a program overflow. Two results may then both fail to be finite, which stands only as long as
/// differences find no slope either.
void expectNear(const char* kind, double left, double right, double tolerance) {
    if (!std::isfinite(left) && !std::isfinite(right)) return;
    if (!isNear(left, right, tolerance)) throw Finding{kind, fmt::format("{} against {}", left, right)};
}

/// The function takes the point, or a pair of it and the direction.
Numbers run(ir::Module& module, std::string_view name, const Point& point, double distance = 0) {
    interp::Values pair;
    for (int i = 0; i < inputCount; ++i)
        pair.push_back(Scalar::ofReal(ScalarKind::Double, point.x[i] + distance * point.direction[i]));
    for (const double number : point.direction) pair.push_back(Scalar::ofReal(ScalarKind::Double, number));
    const auto function = std::find_if(module.functions.begin(), module.functions.end(),
                                       [&](const ir::Function* each) { return each->name == name; });
    if (function == module.functions.end()) throw Finding{"the run", fmt::format("there is no '{}'", name)};
    Diagnostics diagnostics;
    const interp::CallResult result =
        interp::Callable(module, *function).call({.arguments = {std::vector<interp::Values>(1, pair)}}, diagnostics);
    if (diagnostics.size() > 0) throw Finding{"the run", diagnostics.items().front().message};
    Numbers numbers;
    for (const Scalar& number : result.threads.at(0).result) numbers.push_back(number.real());
    return numbers;
}

void compareModes(const Numbers& here) {
    expectNear("forward mode's value against the function's", here[forwardValue], here[value], modeTolerance);
    expectNear("reverse against forward mode", here[gradientAlong], here[tangent], modeTolerance);
    expectNear("side effects in forward mode", here[forwardEffects], here[primalEffects], 0);
    expectNear("side effects in reverse mode", here[backwardEffects], here[primalEffects], 0);
    for (const Slot slot : {backwardOverForward, forwardOverBackward, backwardOverBackward}) {
        expectNear("the mixes of second order", here[slot], here[forwardOverForward], modeTolerance);
    }
}

/// Shortens the step until a central difference agrees with the derivative. It fails when two steps agree with each
/// other instead. Returns false when neither happens, as at a kink.
bool compareWithDifferences(const char* kind, ir::Module& module, std::string_view name, const Point& point,
                            double here, double derivative) {
    std::optional<double> previous;
    for (const double step : {0x1p-18, 0x1p-21, 0x1p-24, 0x1p-27}) {
        const double below = run(module, name, point, -step).back();
        const double above = run(module, name, point, step).back();
        const double central = (above - below) / (2 * step);
        if (isNear(central, derivative, differenceTolerance)) return true;
        const bool isSmooth = isNear((above - here) / step, (here - below) / step, 1e-2);
        if (isSmooth && previous && isNear(central, *previous, differenceTolerance / 4))
            expectNear(kind, derivative, central, differenceTolerance);
        previous = central;
    }
    return false;
}

/// Returns whether differences confirmed every order.
bool checkAt(ir::Module& module, const Point& point, const Numbers& here, bool secondOrder) {
    compareModes(here);
    return compareWithDifferences("forward mode against differences", module, "f", point, here[value], here[tangent]) &&
           (!secondOrder || compareWithDifferences("second order against differences", module, "fwd_diff(f)", point,
                                                   here[tangent], here[forwardOverForward]));
}

}  // namespace

using autodiff::Jacobians;

class Oracle::Compiler {
public:
    /// As a module, the prelude is checked once for all programs.
    Compiler() { host_.files["/prelude.slang"] = inDoublePrecision(prelude()); }

    /// Differentiated, but not optimized.
    std::unique_ptr<ir::Module> compile(const std::string& source, Jacobians jacobians) {
        host_.files[path] = "import prelude;\n" + inDoublePrecision(source);
        workspace_.fileChanged(path);
        Diagnostics diagnostics;
        std::unique_ptr<ir::Module> module =
            pipeline::lowerSelection(workspace_, {.path = path, .function = "probe"}, {}, diagnostics);
        if (module != nullptr && autodiff::differentiate(*module, diagnostics, nullptr, jacobians)) return module;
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
        const std::string source = withProbe(program, program.checksSecondOrder);
        const std::unique_ptr<ir::Module> module = compiler_->compile(source, Jacobians::Never);
        std::mt19937_64 engine(seed);
        Point point;
        Numbers here;
        bool isConfirmed = false;
        for (int attempt = 0; attempt < pointsToTry && !isConfirmed; ++attempt) {
            point = drawPoint(engine);
            here = run(*module, "probe", point);
            isConfirmed = checkAt(*module, point, here, program.checksSecondOrder);
        }
        opt::optimize(*module);
        const Numbers optimized = run(*module, "probe", point);
        for (size_t i = 0; i < here.size(); ++i)
            expectNear("optimized against unoptimized", optimized[i], here[i], modeTolerance);
        const Numbers carried = run(*compiler_->compile(source, Jacobians::WherePossible), "probe", point);
        for (size_t i = 0; i < here.size(); ++i)
            expectNear("Jacobians against tapes", carried[i], here[i], modeTolerance);
        return {"", "", !isConfirmed};
    } catch (const Finding& finding) {
        return finding;
    } catch (const InternalError& fault) {
        compiler_ = std::make_unique<Compiler>();
        return {"a fault of the compiler", fault.what()};
    }
}

std::string Oracle::asTestCase(const Program& program, uint64_t seed) {
    const std::string source = withProbe(program, false);
    const std::unique_ptr<ir::Module> module = compiler_->compile(source, Jacobians::WhereCheaper);
    std::mt19937_64 engine(seed);
    const Point point = drawPoint(engine);
    const Numbers exact = run(*module, "probe", point);
    const Numbers nearby = run(*module, "probe", point, 0x1p-20);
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
        "void computeMain(uint3 id: SV_DispatchThreadID)\n{{\n    float z = id.x;\n    let r = "
        "probe(DifferentialPair<float[4]>({}, {}));\n"
        "    for (int i = 0; i < 7; i++) result[i] = r[i];\n}}\n",
        expected, std::string(prelude()) + source, list(point.x), list(point.direction));
}

}  // namespace slanglens::random
