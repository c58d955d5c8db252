#include "gradcheck/example_points.h"

#include <algorithm>

#include "autodiff/differentials.h"
#include "base/diagnostics/examples.h"
#include "interp/shapes.h"
#include "pipeline/compile.h"
#include "sema/flow/walk.h"

namespace slanglens::gradcheck {

using namespace ir;
using eval::Value;
using Kind = interp::Input::Kind;

namespace {

/// Each of a check's runs copies them all.
constexpr size_t mostBytes = size_t{1} << 18U;

/// Pairs of a name as the callee has it, and the name of what the expression passes there.
using Sources = std::vector<std::pair<std::string, std::string>>;

std::string inputNameOf(const Inst* value) {
    if (value->op == Op::Parameter || value->op == Op::Global) return value->name.str();
    const bool isField = value->op == Op::Field || value->op == Op::FieldAddress;
    if (!isField && value->op != Op::Load && value->op != Op::BufferContents) return {};
    const std::string outer = inputNameOf(value->operand(0));
    if (!isField || outer.empty()) return outer;
    const Type* owner = value->op == Op::Field ? value->operand(0)->type : value->operand(0)->type->element;
    return outer + "." + owner->fields[value->immediate].name.str();
}

void addSources(const Inst* value, const std::string& name, Sources& sources) {
    if (value->op == Op::Construct && value->type->is(TypeKind::Struct)) {
        for (size_t index = 0; index < value->operandCount(); ++index)
            addSources(value->operand(index), name + "." + value->type->fields[index].name.str(), sources);
    } else if (std::string source = inputNameOf(value); !source.empty()) {
        sources.emplace_back(name, std::move(source));
    }
}

template <typename Map>
void copyEntry(const Map& from, const std::string& name, Map& to, const std::string& newName) {
    if (const auto found = from.find(name); found != from.end()) to[newName] = found->second;
}

void takeInput(const interp::Input& input, const interp::Bindings& bindings, const std::string& name,
               ExamplePoint& point) {
    if (const auto given = bindings.buffers.find(input.name);
        input.kind == Kind::Tensor && given != bindings.buffers.end()) {
        for (const Scalar number : interp::unpack(input, given->second.bytes))
            point.tensors[name].push_back(number.real());
        return;
    }
    copyEntry(bindings.buffers, input.name, point.bindings.buffers, name);
    copyEntry(bindings.uniforms, input.name, point.bindings.uniforms, name);
    copyEntry(bindings.textures, input.name, point.bindings.textures, name);
    copyEntry(bindings.samplers, input.name, point.bindings.samplers, name);
}

bool isPartOf(std::string_view name, std::string_view whole) {
    return name.starts_with(whole) && (name.size() == whole.size() || name[whole.size()] == '.');
}

void addZeros(const Type* type, Numbers& numbers) {
    numbers.resize(numbers.size() + interp::Shapes(false).dataOf(type).size());
}

bool flatten(const Value& value, const Type* type, Numbers& numbers);

bool flattenInterface(const Value& value, const Type* type, Numbers& numbers) {
    const auto held =
        std::ranges::find_if(type->fields, [&](const Field& field) { return toString(field.type) == value.type; });
    const Annotation* tag = held != type->fields.end() ? findAnnotation(held->annotations, Mark::Tag) : nullptr;
    if (tag == nullptr) return false;
    numbers.push_back(tag->arguments[0].value.real());
    for (const Field& field : std::span(type->fields).subspan(1)) {
        if (&field != &*held)
            addZeros(field.type, numbers);
        else if (!flatten(value, field.type, numbers))
            return false;
    }
    return true;
}

bool flatten(const Value& value, const Type* type, Numbers& numbers) {
    if (type->is(KnownType::InterfaceValue)) return flattenInterface(value, type, numbers);
    if (value.kind == Value::Kind::Nothing) {
        addZeros(type, numbers);
        return true;
    }
    if (type->is(KnownType::Optional)) {
        const bool fits = flatten(value, type->part(0), numbers);
        numbers.push_back(1);
        return fits;
    }
    if (value.kind == Value::Kind::Number) {
        numbers.push_back(value.number.real());
        return true;
    }
    if (value.parts.size() != (isSequence(type) ? interp::lengthOf(type) : type->fields.size())) return false;
    for (size_t index = 0; index < value.parts.size(); ++index) {
        const size_t first = numbers.size();
        if (!flatten(value.parts[index], type->part(index), numbers)) return false;
        // A view's strides count bytes, and in a check each byte is one number.
        if (type->tensorElement == nullptr || tensorPartOf(type, type->fields[index]) != TensorPart::Strides) continue;
        for (double& stride : std::span(numbers).subspan(first)) stride /= bitWidth(type->tensorElement->scalar) / 8.0;
    }
    return true;
}

void supply(const ExamplePoint& point, std::span<const interp::Input> inputs, interp::Bindings& bindings) {
    bindings = point.bindings;
    const interp::Input* whole = nullptr;
    for (const interp::Input& input : inputs) {
        if (input.kind != Kind::Uniform || (whole != nullptr && isPartOf(input.name, whole->name))) continue;
        whole = &input;
        if (!bindings.buffers.contains(input.name)) bindings.uniforms.try_emplace(input.name);
    }
}

void addTensors(const ExamplePoint& point, const Inputs& inputs, Given& given) {
    for (const auto& [name, memory] : inputs.memory) {
        const auto tensor = point.tensors.find(inputs.shownName(name));
        if (tensor != point.tensors.end() && !tensor->second.empty()) given.buffers[name] = tensor->second;
    }
    // Gradients and adjoints need as much room as their values.
    for (const GradientBuffer& pair : inputs.tensorGradients) {
        const auto values = given.buffers.find(pair.values);
        if (values == given.buffers.end() || !inputs.memory.contains(pair.gradients)) continue;
        const size_t count = values->second.size();
        given.buffers.erase(pair.gradients);
        for (size_t at = 0; at < count && count > inputs.memory.at(pair.gradients).size(); ++at)
            given.buffers[pair.gradients].push_back(1 + static_cast<double>(at % 7) / 8);
    }
}

std::optional<ExamplePoint> pointOf(eval::Compiler& compiler, const eval::Example& example, const sema::Expr* chosen,
                                    const ExampleBinder& bind, Diagnostics& diagnostics) {
    const eval::Expression& expression = eval::checked(example);
    std::optional<eval::Compiled> compiled =
        compiler.compile(expression, eval::Gradient::IfAny, diagnostics, example.function, chosen);
    if (!compiled || compiled->call == nullptr) return {};
    const sema::Expr& call = *chosen;
    ExamplePoint point{expression.lasting(expression.valueRange), example.text(),
                       call.kind == sema::ExprKind::Call ? call.term : sema::flow::accessorFor(call, false),
                       compiled->mode};
    // A rule that is written for the fields of a constructor, or a derivative of a derivative, has no check of its own.
    if (point.callee->kind != sema::TermKind::Ref || point.callee->decl->isSynthesized) return {};
    Sources sources;
    for (size_t index = 0; index < compiled->call->operandCount(); ++index)
        addSources(compiled->call->operand(index), compiled->call->callee->parameters[index]->name.str(), sources);
    Module& module = *compiled->module;
    for (const Inst* global : module.globals) sources.emplace_back(global->name.str(), global->name.str());
    Function* form = addArgumentsForm(*compiled);
    module.roots = {form};
    if (!pipeline::finish(module, diagnostics)) return {};
    const std::optional<eval::Runner> runner = eval::Runner::prepare(module, form, diagnostics);
    interp::Bindings bindings;
    if (!runner || !(bind ? bind(compiled->given, runner->inputs(), bindings, diagnostics)
                          : bindGiven(compiled->given, runner->inputs(), {}, bindings, diagnostics)))
        return {};
    for (const interp::Input& input : runner->inputs()) {
        const auto buffer = bindings.buffers.find(input.name);
        if (buffer != bindings.buffers.end() && buffer->second.bytes.size() > mostBytes) {
            diagnostics.report(point.range, diag::exampleUnchecked,
                               fmt::format("'{}' has more than {} bytes", input.name, mostBytes));
            return {};
        }
        for (const auto& [name, source] : sources) {
            if (isPartOf(input.name, source))
                takeInput(input, bindings, name + input.name.substr(source.size()), point);
        }
    }
    std::string printed;
    std::optional<eval::Outcome> outcome = runner->run(bindings, eval::exampleSteps, printed, diagnostics);
    if (!outcome || !outcome->result.parts.back().number.truth()) return {};
    point.arguments = std::move(outcome->result.parts);
    point.arguments.pop_back();
    return point;
}

}  // namespace

std::vector<ExamplePoint> pointsOfCalls(eval::Compiler& compiler, const eval::Example& example,
                                        const ExampleBinder& bind, Diagnostics& diagnostics) {
    const eval::Expression& expression = eval::checked(example);
    const sema::Expr* first = expression.callOf(example.function);
    std::vector calls{first};
    sema::flow::forEachExpr(expression.value, [&](const sema::Expr& expr) {
        if (first != nullptr && &expr != first && expr.kind == first->kind && expr.term->decl == first->term->decl &&
            expr.term->decl == example.function)
            calls.push_back(&expr);
    });
    std::vector<ExamplePoint> points;
    for (const sema::Expr* call : calls) {
        if (std::optional<ExamplePoint> point = pointOf(compiler, example, call, bind, diagnostics))
            points.push_back(std::move(*point));
        if (diagnostics.hasErrors()) break;
    }
    return points;
}

std::unique_ptr<Module> lowerDerivativeAt(eval::Compiler& compiler, const ExamplePoint& point,
                                          Diagnostics& diagnostics) {
    const sema::Terms callee(&point.callee, 1);
    const auto kind = point.mode == Derivation::Forward ? sema::TermKind::Forward : sema::TermKind::Backward;
    return compiler.roots().lower(sema::makeTerm(point.callee->decl->program(), kind, callee), callee, diagnostics);
}

std::optional<Start> startOf(const ExamplePoint& point, Module& module, Function* function) {
    Start start;
    auto next = point.arguments.begin();
    for (const Inst* parameter : function->parameters) {
        if (parameter->direction == Direction::Out) continue;
        if (next == point.arguments.end() || !flatten(*next++, autodiff::valueTypeOf(parameter), start.at)) return {};
    }
    const Inputs inputs(module, function);
    if (start.at.size() != inputs.given().size()) return {};
    start.given = findGiven(module, function, false, std::bind_front(supply, std::cref(point)));
    start.given.assumptions.clear();
    addTensors(point, inputs, start.given);
    return start;
}

}  // namespace slanglens::gradcheck
