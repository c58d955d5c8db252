// Every primitive's rule, and every differentiable function of the library, against central differences.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>

#include "autodiff/differentiate.h"
#include "gradcheck/compare.h"
#include "ir/builder.h"
#include "pipeline/compile.h"
#include "sema/check.h"
#include "sema/decls/audience.h"
#include "sema/differentiation.h"
#include "sema/header.h"
#include "sema/types.h"
#include "tests/unit/autodiff/compiling.h"

namespace slanglens {
namespace {

using namespace ir;

/// Rows and columns: 1 by 1 is a scalar, and 1 by n a vector.
struct Shape {
    uint32_t rows;
    uint32_t columns;
};
/// The result, then the operands.
using Form = std::vector<Shape>;

constexpr Shape scalar{1, 1};
constexpr Shape pair{1, 2};
constexpr Shape triple{1, 3};
constexpr Shape wide{2, 3};
constexpr Shape tall{3, 2};

std::vector<Form> byComponent(size_t operands) {
    return {Form(operands + 1, scalar), Form(operands + 1, triple), Form(operands + 1, wide)};
}

/// None for an operation that gives no floats.
std::vector<Form> formsOf(Op op) {
    if (isByComponent(op)) {
        const bool givesFloats = hasOneType(op) && !isBitwise(op) && !isLogical(op) && !isOnBits(op);
        return givesFloats ? byComponent(*operandCountOf(op)) : std::vector<Form>();
    }
    switch (op) {
    case Op::Dot:
    case Op::Distance: return {{scalar, triple, triple}};
    case Op::Length: return {{scalar, triple}};
    case Op::Normalize: return {{triple, triple}};
    case Op::Cross:
    case Op::Reflect: return {{triple, triple, triple}};
    case Op::Refract: return {{triple, triple, triple, scalar}};
    case Op::MatrixMultiply: return {{pair, wide, triple}, {triple, pair, wide}, {{2, 4}, wide, {3, 4}}};
    case Op::Transpose: return {{tall, wide}};
    case Op::Determinant: return {{scalar, {2, 2}}, {scalar, {3, 3}}, {scalar, {4, 4}}};
    case Op::BitCast:
    case Op::Any:
    case Op::All: return {};
    default: ADD_FAILURE() << "list the shapes that " << opName(op) << " takes"; return {};
    }
}

void expectRightRule(Op op, const Form& form, ScalarKind kind) {
    Module module;
    const auto typeOf = [&](Shape shape) {
        return shape.rows == 1 ? module.vectorType(kind, shape.columns)
                               : module.matrixType(kind, shape.rows, shape.columns);
    };
    Function* function = module.addFunction(Name(opName(op)), typeOf(form[0]));
    function->isDifferentiable = function->isResultDifferentiable = true;
    for (size_t i = 1; i < form.size(); ++i)
        module.addParameter(function, Name(fmt::format("x{}", i)), typeOf(form[i]))->isDifferentiable = true;
    Builder builder(module, function->body);
    builder.makeReturn(builder.emit(op, function->result, function->parameters));

    Function* forward = module.derivative(function, Derivation::Forward);
    Function* backward = module.derivative(function, Derivation::Backward);
    module.roots = {function, forward, backward};
    Diagnostics diagnostics;
    ASSERT_TRUE(autodiff::differentiate(module, diagnostics));
    for (const gradcheck::Subject& subject : {gradcheck::Subject{function, forward}, {function, nullptr, backward}}) {
        const gradcheck::Comparison comparison =
            gradcheck::compare(module, {.subject = subject, .tested = {{function}}});
        EXPECT_GT(comparison.count, 0U) << opName(op) << ": " << comparison.obstacle;
        if (!comparison.mismatch) continue;
        const gradcheck::Mismatch& wrong = *comparison.mismatch;
        ADD_FAILURE() << opName(op) << " gives " << wrong.found << " for " << wrong.what << ", not " << wrong.expected
                      << ", at " << wrong.point;
    }
}

TEST(Rules, EveryPrimitiveAgreesWithDifferences) {
    for (const Op op : allOps) {
        if (!isComputation(op)) continue;
        const std::vector<Form> forms = formsOf(op);
        for (const Form& form : forms) expectRightRule(op, form, ScalarKind::Float);
        if (forms.empty()) continue;
        expectRightRule(op, forms[0], ScalarKind::Half);
        expectRightRule(op, forms[0], ScalarKind::Double);
    }
}

sema::Decl* libraryOf(test::Source& source) {
    return source.workspace().moduleOf(test::Source::path)->unit.program.core()->root;
}

TEST(Rules, EveryDifferentiableLibraryFunctionAndMemberAgreesWithDifferences) {
    test::Source source("");
    size_t passed = 0;
    std::set<std::string> unchecked;
    sema::forEachDecl(libraryOf(source), [&](sema::Decl* decl) {
        if (!decl->has(AttributeKind::Differentiable) || sema::isRequirement(decl)) return;
        // Differences would vary the value of a `none`. The random programs add optionals.
        if (decl->name == "dadd" && sema::is(sema::typeOf(decl), sema::BuiltinType::Optional)) return;
        const gradcheck::Result result =
            gradcheck::check(source.workspace(), {.path = test::Source::path, .declaration = decl}, {});
        const std::string messages = test::messagesOf(result.diagnostics);
        EXPECT_EQ(result.tally()[gradcheck::Verdict::Failed], 0U) << messages;
        const bool agrees = result.tally()[gradcheck::Verdict::Passed] > 0 ||
                            messages.find("and so are the differences") != std::string::npos;
        if (!agrees && decl->name != "dzero") unchecked.insert(fmt::format("{}.{}", decl->parent->name, decl->name));
        passed += agrees ? 1 : 0;
    });
    EXPECT_GE(passed, 300U);
    // These take no number. One constructor of CoopVec takes a pack of its length.
    // Each operator has an overload for `IDifferentiableArithmetic`, to which no number conforms.
    EXPECT_EQ(unchecked,
              (std::set<std::string>{"CoopVec.__init", "DifferentialPtrPair.__init", "core.__default", "core.__zero",
                                     "core.operator*", "core.operator+", "core.operator-", "core.operator/", "v.get"}));
}

/// A function that is added to the library must get a derivative, or be listed here.
TEST(Rules, EveryLibraryFunctionFromFloatsToFloatsIsDifferentiableOrListed) {
    // By the start of their names. Calling one on a derivative is an error, here as in slangc.
    constexpr std::array<std::string_view, 12> exempt{"__",      "copysign_", "ddx",       "ddy",
                                                      "dot2add", "f16tof32",  "f32tof16_", "frexp",
                                                      "fwidth",  "ldexp",     "nextafter", "step"};
    test::Source source("");
    sema::Decl* library = libraryOf(source);
    std::set<std::string> missing;
    for (sema::Decl* decl : sema::membersOf(library)) {
        if (decl->kind != sema::DeclKind::Function || decl->has(AttributeKind::Differentiable)) continue;
        // In slangc, GLSL's functions have no derivatives.
        if (sema::audienceOf(decl) == sema::Audience::Glsl) continue;
        const sema::Signature signature = sema::signatureOf(sema::selfRef(decl));
        const auto hasDerivative = [&](sema::Type type) { return sema::differentialOf(decl, type) != nullptr; };
        const auto startsName = [&](std::string_view start) { return decl->name.text().starts_with(start); };
        if (!hasDerivative(signature.result) || std::any_of(exempt.begin(), exempt.end(), startsName)) continue;
        for (const sema::SignatureParameter& parameter : signature.parameters) {
            if (hasDerivative(parameter.type)) missing.insert(decl->name.str());
        }
    }
    EXPECT_EQ(missing, std::set<std::string>());
}

}  // namespace
}  // namespace slanglens
