// Checks that an entry point has what its stage needs, and that its inputs and outputs exist there.
#include <algorithm>

#include "base/diagnostics/attributes.h"
#include "base/system_value.h"
#include "sema/check.h"
#include "sema/decls/checks/checks.h"
#include "sema/stage_checks.h"

namespace slanglens::sema {
namespace {

using Element = SystemValueInfo::Element;

bool fits(const SystemValueInfo& value, Type type) {
    if (is(type, BuiltinType::Conditional)) type = (*type)[0];
    if (is(type, BuiltinType::Array) && value.element == Element::Reals) type = (*type)[0];
    if (value.element == Element::Any || type->hasError) return true;
    if (type->hasParameters) return false;
    const std::optional<ScalarKind> kind = scalarKindOf(is(type, BuiltinType::Vector) ? (*type)[0] : type);
    if (!kind) return false;
    const int64_t count = is(type, BuiltinType::Vector) ? integerValue((*type)[1]).value_or(value.least) : 1;
    const Element element = isFloat(*kind) ? Element::Real : isInteger(*kind) ? Element::Integer : Element::Boolean;
    return element == (value.element == Element::Reals ? Element::Real : value.element) && count >= value.least &&
           count <= value.most;
}

bool isThreadId(const SystemValueInfo& value, Type type) {
    const std::optional<ScalarKind> kind = scalarKindOf(componentType(type));
    return fits(value, type) && (!kind || bitWidth(*kind) == 32);
}

std::string expectedTypeOf(const SystemValueInfo& value) {
    if (value.element == Element::Reals) return "`float` or an array of them";
    const std::string_view element = value.element == Element::Real      ? "float"
                                     : value.element == Element::Integer ? "uint"
                                                                         : "bool";
    return value.most == 1 ? fmt::format("`{}`", element) : fmt::format("`{}{}`", element, value.most);
}

bool isStream(Type type) { return infoOf(knownOf(type)).isStream(); }

bool cannotVary(Type type) {
    if (is(type, BuiltinType::Matrix)) {
        const auto isBad = [](const Term* size) {
            return integerValue(size).value_or(1) < 1 || integerValue(size).value_or(1) > 4;
        };
        return isBad((*type)[1]) || isBad((*type)[2]);
    }
    if (is(type, KnownType::OutputIndices)) return scalarKindOf(componentType((*type)[0])) != ScalarKind::UInt32;
    return is(type, BuiltinType::DifferentialPair) || is(type, BuiltinType::DifferentialPtrPair) ||
           is(type, BuiltinType::Atomic) || is(type, KnownType::CoopVec) || is(type, KnownType::CoopMat);
}

/// The inputs and outputs of one entry point.
class Interface {
public:
    Interface(Decl* function, Stage stage, bool isDeclared, Diagnostics& diagnostics)
        : function_(function), stage_(stage), isDeclared_(isDeclared), diagnostics_(diagnostics) {}

    void check() {
        for (Decl* parameter : parametersOf(function_)) {
            if (parameter->has(Modifier::Payload)) continue;
            if (parameter->has(Modifier::Uniform)) {
                visit(parameter, typeOf(parameter), false, 0);
                continue;
            }
            const Direction direction = directionOf(parameter);
            const Type type = typeOf(parameter);
            const bool isSink = isStream(type) || isMeshOutput(type) || parameter->has(Modifier::Vertices) ||
                                parameter->has(Modifier::Primitives);
            checkType(parameter, type);
            isInVertices_ = is(type, KnownType::OutputVertices);
            const bool hasOnlySystemInputs = stage_ == Stage::Compute || stage_ == Stage::RayGeneration;
            if (hasOnlySystemInputs && isDeclared_ && parameter->syntax->modifiers.semantics.empty() &&
                scalarKindOf(componentType(type)))
                diagnostics_.report(parameter->range, diag::implicitlyUniform, parameter->name);
            if (direction != Direction::Out && !isSink) visit(parameter, type, false, 0);
            if (direction == Direction::Out || direction == Direction::InOut || isSink) visit(parameter, type, true, 0);
        }
        checkType(function_, typeOf(function_));
        if (containsType(typeOf(function_), isResource))
            diagnostics_.report(function_->range, diag::entryPointReturnsResource, toString(typeOf(function_)));
        if (is(typeOf(function_), BuiltinType::Array))
            diagnostics_.report(function_->range, diag::entryPointReturnsArray, toString(typeOf(function_)));
        isInVertices_ = false;
        visit(function_, typeOf(function_), true, 0);
    }

private:
    void checkType(Decl* decl, Type type) const {
        const bool isRasterized = stage_ == Stage::Fragment || infoOf(SystemValue::Position).isAllowedIn(stage_, true);
        const bool isMisplaced =
            (isStream(type) && stage_ != Stage::Geometry) || (isMeshOutput(type) && stage_ != Stage::Mesh);
        const Type carried = isStream(type) || isMeshOutput(type) ? (*type)[0] : type;
        if (isMisplaced || (isRasterized && (cannotVary(type) || containsType(carried, cannotVary)))) {
            diagnostics_.report(decl->range, diag::typeCannotVary, toString(type), stageName(stage_));
        }
    }

    void visit(Decl* decl, Type type, bool isOutput, int depth) {
        // A struct that holds itself is reported elsewhere, and has no end.
        constexpr int depthLimit = 32;
        constexpr size_t visitLimit = 65'536;
        if (decl->syntax == nullptr || depth > depthLimit || ++visits_ > visitLimit) return;

        // slangc does not look into arrays and patches, which hold what an earlier stage wrote.
        if (isStream(type) || isMeshOutput(type)) type = (*type)[0];
        if (isRefTo(type, DeclKind::Struct) && !isInLibrary(type->decl)) {
            for (Decl* field : fieldsOf(type->decl))
                visit(field, typeOf(makeRef(field, type->arguments)), isOutput, depth + 1);
        }
        for (const syntax::Semantic& semantic : decl->syntax->modifiers.semantics) {
            if (hasSystemPrefix(semantic.name.text())) checkSemantic(decl, semantic, type, isOutput);
        }
    }

    void checkSemantic(Decl* decl, const syntax::Semantic& semantic, Type type, bool isOutput) {
        const SourceRange range = decl->unit == function_->unit ? decl->range : function_->range;
        const SystemValue value = findSystemSemantic(semantic.name.text());
        const SystemValueInfo& info = infoOf(value);
        if (!info.isSemantic()) {
            diagnostics_.report(range, diag::noSuchSystemValue, semantic.name);
        } else if (!info.isAllowedIn(stage_, isOutput)) {
            diagnostics_.report(range, diag::systemValueStage, semantic.name, isOutput ? "output" : "input",
                                stageName(stage_));
        } else if (isInVertices_ && isPerPrimitive(value)) {
            diagnostics_.report(range, diag::perPrimitiveValueInVertex, semantic.name);
        } else if (value == SystemValue::DispatchThreadID && stage_ == Stage::Compute && !isThreadId(info, type)) {
            diagnostics_.report(range, diag::dispatchThreadIdType, toString(type));
        } else if (!fits(info, type)) {
            diagnostics_.report(range, diag::systemValueType, semantic.name, expectedTypeOf(info), toString(type));
        } else if (isOutput && isDepth(value)) {
            if (!depthOutput_.empty())
                diagnostics_.report(range, diag::severalDepthOutputs, semantic.name, depthOutput_);
            depthOutput_ = semantic.name;
        }
    }

    Decl* function_;
    Stage stage_;
    /// The stage is written, and not guessed from `[numthreads]`.
    bool isDeclared_;
    Diagnostics& diagnostics_;
    Name depthOutput_;
    size_t visits_ = 0;
    /// The output that is being visited is the vertices of a mesh shader.
    bool isInVertices_ = false;
};

void checkMeshOutputs(Decl* function, Diagnostics& diagnostics) {
    bool hasVertices = false;
    bool hasIndices = false;
    for (Decl* parameter : parametersOf(function)) {
        const Type type = typeOf(parameter);
        hasVertices =
            hasVertices || type->hasError || parameter->has(Modifier::Vertices) || is(type, KnownType::OutputVertices);
        hasIndices =
            hasIndices || type->hasError || parameter->has(Modifier::Indices) || is(type, KnownType::OutputIndices);
    }
    if (!function->has(AttributeKind::OutputTopology))
        diagnostics.report(function->range, diag::meshNeedsTopology, function->name);
    if (!hasVertices || !hasIndices) diagnostics.report(function->range, diag::meshNeedsOutputs, function->name);
}

void checkDerivativeGroups(Decl* function, const syntax::Attribute& threads) {
    const bool isQuad = function->has(AttributeKind::DerivativeGroupQuad);
    const bool isLinear = function->has(AttributeKind::DerivativeGroupLinear);
    if (!isQuad && !isLinear) return;
    if (isQuad && isLinear) report(function, diag::twoDerivativeGroups);
    // A count that is not known yet is taken to fit.
    const auto count = [&](size_t axis) {
        return axis < threads.arguments.size() ? integerArgumentOf(function, threads, axis).value_or(4) % 4 : 1;
    };
    if (isQuad && (count(0) % 2 != 0 || count(1) % 2 != 0)) report(function, diag::derivativeGroupQuadSize);
    if (!isQuad && count(0) * count(1) * count(2) % 4 != 0) report(function, diag::derivativeGroupLinearSize);
}

}  // namespace

bool isMeshOutput(Type type) { return infoOf(knownOf(type)).isMeshOutput(); }

void checkEntryPoint(Decl* function) {
    const syntax::Attribute* threads = function->attribute(AttributeKind::NumThreads);
    const syntax::Attribute* shader = function->attribute(AttributeKind::Shader);
    if (threads != nullptr) checkDerivativeGroups(function, *threads);
    const std::optional<Stage> stage = shader != nullptr || threads != nullptr ? stageOf(*function) : std::nullopt;
    if (stage) checkAsStage(function, *stage, diagnosticsOf(function));
}

void checkAsStage(Decl* function, Stage stage, Diagnostics& diagnostics) {
    if (stage == Stage::Mesh) checkMeshOutputs(function, diagnostics);
    if (stage == Stage::Geometry) {
        const auto isOutput = [](Decl* parameter) {
            return isStream(typeOf(parameter)) || typeOf(parameter)->hasError;
        };
        if (std::ranges::none_of(parametersOf(function), isOutput))
            diagnostics.report(function->range, diag::geometryNeedsStream, function->name);
        if (!function->has(AttributeKind::MaxVertexCount))
            diagnostics.report(function->range, diag::geometryNeedsVertexCount, function->name);
    }
    Interface(function, stage, function->has(AttributeKind::Shader), diagnostics).check();
}

bool isAboutStage(const Diagnostic& diagnostic) {
    static constexpr const DiagnosticKind* kinds[] = {
        &diag::implicitlyUniform,         &diag::entryPointReturnsResource,
        &diag::entryPointReturnsArray,    &diag::typeCannotVary,
        &diag::noSuchSystemValue,         &diag::systemValueStage,
        &diag::perPrimitiveValueInVertex, &diag::dispatchThreadIdType,
        &diag::systemValueType,           &diag::severalDepthOutputs,
        &diag::meshNeedsTopology,         &diag::meshNeedsOutputs,
        &diag::geometryNeedsStream,       &diag::geometryNeedsVertexCount};
    return std::ranges::find(kinds, diagnostic.kind) != std::end(kinds);
}

}  // namespace slanglens::sema
