// Checks that an entry point has what its stage needs, and that its inputs and outputs exist there.
#include <algorithm>
#include <cctype>

#include "base/diagnostics/attributes.h"
#include "base/semantic_name.h"
#include "sema/check.h"
#include "sema/decls/checks/checks.h"
#include "sema/stage_checks.h"

namespace slanglens::sema {
namespace {

using syntax::Modifier;

constexpr unsigned bit(Stage stage) { return 1U << static_cast<unsigned>(stage); }
constexpr unsigned none = 0;
constexpr unsigned all = ~0U;
constexpr unsigned vertex = bit(Stage::Vertex);
constexpr unsigned fragment = bit(Stage::Fragment);
constexpr unsigned geometry = bit(Stage::Geometry);
constexpr unsigned hull = bit(Stage::Hull);
constexpr unsigned domain = bit(Stage::Domain);
constexpr unsigned mesh = bit(Stage::Mesh);
constexpr unsigned amplification = bit(Stage::Amplification);
constexpr unsigned grouped = bit(Stage::Compute) | mesh | amplification | bit(Stage::Dispatch) | bit(Stage::Node);
constexpr unsigned beforeFragment = vertex | hull | domain | geometry | mesh;
constexpr unsigned withoutRays = beforeFragment | fragment | grouped;

/// `Reals` is a float or an array of them.
enum class Element : uint8_t { Any, Real, Reals, Integer, Boolean };

struct SystemValue {
    std::string_view name;
    Element element;
    int64_t least;
    int64_t most;
    unsigned readers;
    unsigned writers;
};

constexpr SystemValue systemValues[] = {
#define SYSTEM_VALUE(name, element, least, most, readers, writers) \
    {name, Element::element, least, most, readers, writers},
#include "sema/decls/checks/system_values.def"
#undef SYSTEM_VALUE
};

bool equalsIgnoringCase(std::string_view first, std::string_view second) {
    return std::ranges::equal(first, second, [](unsigned char left, unsigned char right) {
        return std::tolower(left) == std::tolower(right);
    });
}

const SystemValue* findSystemValue(std::string_view name) {
    name = withoutIndex(name);
    const auto* found = std::ranges::find_if(
        systemValues, [&](const SystemValue& each) { return equalsIgnoringCase(each.name, name); });
    return found != std::end(systemValues) ? found : nullptr;
}

bool fits(const SystemValue& value, Type type) {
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

bool isThreadId(const SystemValue& value, Type type) {
    const std::optional<ScalarKind> kind = scalarKindOf(componentType(type));
    return fits(value, type) && (!kind || bitWidth(*kind) == 32);
}

std::string expectedTypeOf(const SystemValue& value) {
    if (value.element == Element::Reals) return "`float` or an array of them";
    const std::string_view element = value.element == Element::Real      ? "float"
                                     : value.element == Element::Integer ? "uint"
                                                                         : "bool";
    return value.most == 1 ? fmt::format("`{}`", element) : fmt::format("`{}{}`", element, value.most);
}

bool isPerPrimitive(std::string_view name) {
    return name == "SV_PrimitiveID" || name == "SV_CullPrimitive" || name == "SV_RenderTargetArrayIndex" ||
           name == "SV_ViewportArrayIndex" || name == "SV_ShadingRate";
}

bool isNamed(Type type, std::initializer_list<std::string_view> names) {
    return type->decl != nullptr && isInLibrary(type->decl) &&
           std::ranges::find(names, type->decl->name.text()) != names.end();
}

bool isStream(Type type) { return isNamed(type, {"PointStream", "LineStream", "TriangleStream"}); }

bool cannotVary(Type type) {
    if (is(type, BuiltinType::Matrix)) {
        const auto isBad = [](const Term* size) {
            return integerValue(size).value_or(1) < 1 || integerValue(size).value_or(1) > 4;
        };
        return isBad((*type)[1]) || isBad((*type)[2]);
    }
    if (isNamed(type, {"OutputIndices"})) return scalarKindOf(componentType((*type)[0])) != ScalarKind::UInt32;
    return isNamed(type, {"DifferentialPair", "DifferentialPtrPair", "Atomic", "CoopVec", "CoopMat"});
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
            isInVertices_ = isNamed(type, {"OutputVertices"});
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
        const bool isRasterized = (bit(stage_) & (beforeFragment | fragment)) != 0;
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
        for (const syntax::Attribute& semantic : decl->syntax->modifiers.semantics) {
            if (equalsIgnoringCase(semantic.name.text().substr(0, 3), "SV_"))
                checkSemantic(decl, semantic, type, isOutput);
        }
    }

    void checkSemantic(Decl* decl, const syntax::Attribute& semantic, Type type, bool isOutput) {
        const SourceRange range = decl->unit == function_->unit ? decl->range : function_->range;
        const SystemValue* value = findSystemValue(semantic.name.text());
        if (value == nullptr) {
            diagnostics_.report(range, diag::noSuchSystemValue, semantic.name);
        } else if (((isOutput ? value->writers : value->readers) & bit(stage_)) == 0) {
            diagnostics_.report(range, diag::systemValueStage, semantic.name, isOutput ? "output" : "input",
                                stageName(stage_));
        } else if (isInVertices_ && isPerPrimitive(value->name)) {
            diagnostics_.report(range, diag::perPrimitiveValueInVertex, semantic.name);
        } else if (value->name == "SV_DispatchThreadID" && stage_ == Stage::Compute && !isThreadId(*value, type)) {
            diagnostics_.report(range, diag::dispatchThreadIdType, toString(type));
        } else if (!fits(*value, type)) {
            diagnostics_.report(range, diag::systemValueType, semantic.name, expectedTypeOf(*value), toString(type));
        } else if (isOutput && value->name.starts_with("SV_Depth")) {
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
            hasVertices || type->hasError || parameter->has(Modifier::Vertices) || isNamed(type, {"OutputVertices"});
        hasIndices =
            hasIndices || type->hasError || parameter->has(Modifier::Indices) || isNamed(type, {"OutputIndices"});
    }
    if (function->attribute("outputtopology") == nullptr)
        diagnostics.report(function->range, diag::meshNeedsTopology, function->name);
    if (!hasVertices || !hasIndices) diagnostics.report(function->range, diag::meshNeedsOutputs, function->name);
}

const syntax::Attribute* eitherAttribute(const Decl* function, std::string_view first, std::string_view second) {
    return function->attribute(first) != nullptr ? function->attribute(first) : function->attribute(second);
}

const syntax::Attribute* shaderAttributeOf(const Decl* function) {
    return eitherAttribute(function, "shader", "Shader");
}

void checkDerivativeGroups(Decl* function, const syntax::Attribute& threads) {
    const bool isQuad = function->attribute("DerivativeGroupQuad") != nullptr;
    const bool isLinear = function->attribute("DerivativeGroupLinear") != nullptr;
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

bool isMeshOutput(Type type) { return isNamed(type, {"OutputVertices", "OutputPrimitives", "OutputIndices"}); }

void checkEntryPoint(Decl* function) {
    const syntax::Attribute* threads = eitherAttribute(function, "numthreads", "NumThreads");
    const syntax::Attribute* shader = shaderAttributeOf(function);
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
        if (function->attribute("maxvertexcount") == nullptr)
            diagnostics.report(function->range, diag::geometryNeedsVertexCount, function->name);
    }
    Interface(function, stage, shaderAttributeOf(function) != nullptr, diagnostics).check();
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
