#include "pipeline/painter.h"

#include <algorithm>
#include <map>

#include "base/diagnostics/pictures.h"
#include "base/semantic_name.h"
#include "base/system_value.h"
#include "ir/builder.h"
#include "layout/program_layout.h"
#include "legalize/rewrite.h"

namespace slanglens::pipeline {
namespace {

using namespace ir;
using Values = std::vector<Inst*>;

constexpr size_t mostScalars = 256;

/// One number in a parameter, with the parts that lead to it there and in the parameter's differential.
struct Leaf {
    std::string name;
    size_t parameter = 0;
    std::vector<size_t> path;
    std::vector<size_t> derivativePath;
};

void addLeaves(Module& module, const Type* type, const Leaf& whole, std::vector<Leaf>& leaves) {
    if (module.differentialOf(type) == nullptr || type->isDifferentiablePointer) return;
    if (type->is(TypeKind::Scalar)) return leaves.push_back(whole);
    for (size_t index = 0; index < type->partCount() && leaves.size() < mostScalars; ++index) {
        const Field* field = type->is(TypeKind::Struct) ? &type->fields[index] : nullptr;
        if (field != nullptr && field->derivative < 0) continue;
        Leaf part = whole;
        part.name += field != nullptr                          ? "." + field->name.str()
                     : type->is(TypeKind::Vector) && index < 4 ? std::string{'.', "xyzw"[index]}
                                                               : fmt::format("[{}]", index);
        part.path.push_back(index);
        part.derivativePath.push_back(field != nullptr ? field->derivative : index);
        addLeaves(module, type->part(index), part, leaves);
    }
}

bool isColour(const Type* type) {
    return type->is(TypeKind::Scalar) || (type->is(TypeKind::Vector) && type->count <= 4);
}

bool isOutput(const Inst* parameter) {
    return parameter->direction == Direction::Out || parameter->direction == Direction::InOut;
}

std::vector<Leaf> leavesOf(Module& module, const Function& function) {
    std::vector<Leaf> leaves;
    if (!function.isDifferentiable || !function.isResultDifferentiable || !isColour(function.result) ||
        !function.result->hasFloats() || std::ranges::any_of(function.parameters, isOutput))
        return leaves;
    for (size_t index = 0; index < function.parameters.size(); ++index) {
        const Inst* parameter = function.parameters[index];
        if (parameter->isDifferentiable)
            addLeaves(module, legalize::valueTypeOf(parameter), {parameter->name.str(), index}, leaves);
    }
    return leaves;
}

std::string_view semanticIn(const Annotations* annotations) {
    const Annotation* found = annotations != nullptr ? findAnnotation(*annotations, SemanticKind::Named) : nullptr;
    return found != nullptr ? found->arguments[0].text.text() : "";
}

Annotation semantic(std::string_view name) { return {SemanticKind::Named, {{.text = Name(name)}}}; }

Function* addEntryPoint(Module& module, Stage stage, const Type* input, std::string_view from, std::string_view to) {
    Function* entry = module.addFunction(Name("main"), module.vectorType(ScalarKind::Float, 4));
    entry->stage = stage;
    entry->resultAnnotations.push_back(semantic(to));
    module.annotate(module.addParameter(entry, Name("input"), input), semantic(from));
    module.roots = {entry};
    return entry;
}

class Painter {
public:
    explicit Painter(Module& module)
        : module_(module),
          root_(module.roots.front()),
          primal_(root_->primal != nullptr ? root_->primal : root_),
          float4_(module.vectorType(ScalarKind::Float, 4)),
          entry_(addEntryPoint(module, Stage::Fragment, float4_, "SV_Position", "SV_Target")),
          out_(module, entry_->body) {
        out_.range = entry_->range = primal_->range;
        entry_->name = primal_->name;
    }

    bool paint(const std::string& by, Diagnostics& diagnostics) {
        const auto refuse = [&](const DiagnosticKind& kind, const auto&... more) {
            diagnostics.report(primal_->range, kind, primal_->name, more...);
            return false;
        };
        const Values values = inputs();
        if (!primal_->stage && coordinate_ != nullptr) return refuse(diag::noCoordinate);
        primal_->stage.reset();
        const std::vector<Leaf> leaves = leavesOf(module_, *primal_);
        const auto leaf = std::ranges::find(leaves, by, &Leaf::name);
        if (!by.empty() && leaves.empty()) return refuse(diag::noDerivativeImage);
        if (!by.empty() && leaf == leaves.end()) {
            std::string names;
            for (const Leaf& each : leaves) names += (names.empty() ? "" : ", ") + each.name;
            return refuse(diag::noSuchScalar, by, names);
        }
        Inst* colour = by.empty()                                 ? colourAt(values)
                       : root_->derivation == Derivation::None    ? difference(values, *leaf)
                       : root_->derivation == Derivation::Forward ? forward(values, *leaf)
                                                                  : backward(values, *leaf);
        if (colour == nullptr) return refuse(diag::noColour);
        out_.makeReturn(colour);
        return true;
    }

private:
    Inst* uniform(std::string_view name, const Type* type, const Annotations* annotations = nullptr) {
        Inst* global = module_.addGlobal(Name(name), type, AddressSpace::Uniform);
        global->range = primal_->range;
        global->annotations = annotations;
        return out_.load(global);
    }

    Inst* pairAt(Inst* vector, uint32_t first) { return out_.swizzle(vector, std::array{first, first + 1}); }

    Values inputs() {
        Inst* canvas = uniform(canvasName, float4_);
        Inst* pixel = out_.multiply(pairAt(entry_->parameters[0], 0), pairAt(canvas, 0));
        position_ = out_.construct(float4_, {pixel, pairAt(entry_->parameters[0], 2)});
        coordinate_ = out_.divide(pixel, pairAt(canvas, 2));
        Values values;
        for (const Inst* parameter : primal_->parameters) {
            const Type* type = legalize::valueTypeOf(parameter);
            const std::string name = parameter->name.str();
            const bool isGiven = primal_->stage ? layout::isUniformParameter(primal_, parameter)
                                                : coordinate_ == nullptr || type != coordinate_->type;
            values.push_back(parameter->direction == Direction::Out ? module_.zero(type)
                             : isGiven                              ? uniform(name, type, parameter->annotations)
                                                                    : varying(name, type, parameter->annotations));
        }
        return values;
    }

    Inst* varying(const std::string& name, const Type* type, const Annotations* annotations) {
        if (type->is(TypeKind::Struct)) {
            Values fields;
            for (const Field& field : type->fields)
                fields.push_back(varying(name + "." + field.name.str(), field.type, &field.annotations));
            return out_.construct(type, fields);
        }
        const SystemValue value = findSystemSemantic(semanticIn(annotations));
        if (value == SystemValue::Position && isColour(type)) {
            constexpr std::array<uint32_t, 4> all{0, 1, 2, 3};
            return out_.convert(out_.swizzle(position_, std::span(all).first(std::max(type->count, 1U))), type->scalar);
        }
        if ((value == SystemValue::IsFrontFace || value == SystemValue::Coverage) && isColour(type))
            return module_.number(type, 1);
        if (value == SystemValue::None && coordinate_ != nullptr && type == coordinate_->type)
            return std::exchange(coordinate_, nullptr);
        return uniform(name, type);
    }

    /// A value that is passed by its address is replaced by that address.
    Inst* call(Function* function, Values& values) {
        for (size_t index = 0; index < values.size(); ++index) {
            if (function->parameters[index]->direction != Direction::In)
                values[index] = out_.variableWith(values[index]);
        }
        return out_.call(function, values);
    }

    /// One number is grey.
    Inst* widened(Inst* value, double alpha) {
        value = out_.convert(value, ScalarKind::Float);
        const Type* number = module_.floatType();
        Values parts(value->type->is(TypeKind::Scalar) ? 3 : 1, value);
        if (value->type->count == 2) parts.push_back(module_.zero(number));
        if (value->type->count == 4) return value;
        parts.push_back(module_.number(number, alpha));
        return out_.construct(float4_, parts);
    }

    /// Each output that can be shown, after the index of its render target.
    void addColours(Inst* value, const Annotations* annotations, std::multimap<int, Inst*>& colours) {
        for (size_t index = 0; index < value->type->fields.size(); ++index)
            addColours(out_.field(value, index), &value->type->fields[index].annotations, colours);
        const std::string_view name = semanticIn(annotations);
        const SystemValue kind = findSystemSemantic(name);
        if (isColour(value->type) && (kind == SystemValue::Target || kind == SystemValue::None))
            colours.emplace(std::atoi(std::string(name.substr(withoutIndex(name).size())).c_str()), value);
    }

    Inst* colourAt(Values values) {
        std::multimap<int, Inst*> colours;
        addColours(call(primal_, values), &primal_->resultAnnotations, colours);
        for (size_t index = 0; index < values.size(); ++index) {
            const Inst* parameter = primal_->parameters[index];
            if (isOutput(parameter)) addColours(out_.load(values[index]), parameter->annotations, colours);
        }
        return colours.empty() ? nullptr : widened(colours.begin()->second, 1);
    }

    Inst* plus(Inst* value, std::span<const size_t> path, Inst* amount) {
        Inst* whole = out_.variableWith(value);
        Inst* part = whole;
        for (const size_t index : path) part = out_.partAddress(part, index);
        Inst* old = out_.load(part);
        out_.store(part, out_.add(old, out_.convert(amount, old->type->scalar)));
        return out_.load(whole);
    }

    Inst* difference(const Values& values, const Leaf& leaf) {
        Inst* nudges = uniform(nudgesName, module_.vectorType(ScalarKind::Float, 2));
        std::array<Inst*, 2> ends{};
        for (size_t end = 0; end < 2; ++end) {
            Values moved = values;
            moved[leaf.parameter] = plus(values[leaf.parameter], leaf.path, out_.part(nudges, end));
            ends[end] = colourAt(moved);
        }
        Inst* step = out_.subtract(out_.part(nudges, 1), out_.part(nudges, 0));
        return out_.divide(out_.subtract(ends[1], ends[0]), out_.splat(float4_, step));
    }

    /// The derivative's arguments. With a `seed`, that number's derivative is one.
    Values paired(Values values, const Leaf* seed) {
        for (size_t index = 0; index < values.size(); ++index) {
            const Type* pair = legalize::valueTypeOf(root_->parameters[index]);
            if (pair == values[index]->type) continue;
            Inst* slope = pair->isDifferentiablePointer
                              ? uniform(primal_->parameters[index]->name.str() + ".d", pair->part(1))
                              : module_.zero(pair->part(1));
            if (seed != nullptr && seed->parameter == index)
                slope = plus(slope, seed->derivativePath, module_.number(module_.floatType(), 1));
            values[index] = out_.construct(pair, {values[index], slope});
        }
        return values;
    }

    Inst* forward(const Values& values, const Leaf& leaf) {
        Values pairs = paired(values, &leaf);
        return widened(out_.field(call(root_, pairs), 1), 0);
    }

    Inst* backward(const Values& values, const Leaf& leaf) {
        const Type* result = primal_->result;
        const bool isScalar = result->is(TypeKind::Scalar);
        Values slopes;
        for (size_t channel = 0; channel < (isScalar ? 1 : result->count); ++channel) {
            Values pairs = paired(values, nullptr);
            pairs.push_back(plus(module_.zero(result), std::span(&channel, isScalar ? 0 : 1),
                                 module_.number(module_.floatType(), 1)));
            call(root_, pairs);
            Inst* slope = out_.field(out_.load(pairs[leaf.parameter]), 1);
            for (const size_t index : leaf.derivativePath) slope = out_.part(slope, index);
            slopes.push_back(out_.convert(slope, result->scalar));
        }
        return widened(isScalar ? slopes[0] : out_.construct(result, slopes), 0);
    }

    Module& module_;
    Function* root_;
    Function* primal_;
    const Type* float4_;
    Function* entry_;
    Builder out_;
    Inst* position_ = nullptr;
    /// Null once a parameter has taken it.
    Inst* coordinate_ = nullptr;
};

}  // namespace

std::vector<std::string> differentiableScalarsOf(Module& module, const Function& function) {
    std::vector<std::string> names;
    for (const Leaf& leaf : leavesOf(module, function)) names.push_back(leaf.name);
    return names;
}

bool addPainter(Module& module, const std::string& by, Diagnostics& diagnostics) {
    return Painter(module).paint(by, diagnostics);
}

std::unique_ptr<Module> screenTriangle() {
    auto module = std::make_unique<Module>();
    module->target = Target::Spirv;
    module->awaitsDifferentiation = false;
    Function* entry = addEntryPoint(*module, Stage::Vertex, module->intType(), "SV_VulkanVertexID", "SV_Position");
    Builder out(*module, entry->body);
    const auto number = [&](double value) { return module->number(module->floatType(), value); };
    const auto farAt = [&](int vertex) {
        Inst* isFar = out.binary(Op::Equal, entry->parameters[0], module->intConstant(vertex));
        return out.select(isFar, number(3), number(-1));
    };
    out.makeReturn(out.construct(entry->result, {farAt(1), farAt(2), number(0), number(1)}));
    return module;
}

}  // namespace slanglens::pipeline
