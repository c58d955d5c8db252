#include "eval/run.h"

#include <algorithm>

#include "autodiff/differentials.h"
#include "base/diagnostics/examples.h"
#include "interp/run/grid.h"
#include "interp/run/host.h"
#include "interp/translate/translate.h"
#include "opt/index_in_memory.h"

namespace slanglens::eval {
namespace {

using Kind = interp::Input::Kind;

interp::Buffer bufferOf(const Given& given, const interp::Input& input) {
    interp::Values values = given.values;
    if (layout::isByteAddressBuffer(input.type)) {
        for (Scalar& value : values) value = Scalar::ofBits(ScalarKind::UInt32, value.bits());
    }
    return {interp::pack(input, values), given.shape};
}

/// Where a path such as `[1].colour[2]` leads among the type's scalars.
std::optional<size_t> offsetOf(const ir::Type* type, std::string_view path) {
    if (path.empty()) return 0;
    const size_t end = std::min(path.find_first_of(".[", 1), path.size());
    interp::Shapes shapes(false);
    size_t offset = 0;
    for (size_t index = 0; index < type->partCount(); ++index) {
        const bool isField = type->is(ir::TypeKind::Struct);
        if (path.substr(0, end) == (isField ? "." + type->fields[index].name.str() : fmt::format("[{}]", index))) {
            const std::optional<size_t> inner = offsetOf(type->part(index), path.substr(end));
            return inner ? std::optional(offset + *inner) : inner;
        }
        offset += shapes.dataOf(type->part(index)).size();
    }
    return {};
}

/// For an element or a component, which is no input by itself.
bool bindPart(const Given& given, std::span<const interp::Input> inputs, interp::Bindings& bindings) {
    const interp::Input* whole = nullptr;
    std::optional<size_t> offset;
    for (const interp::Input& input : inputs) {
        if (input.kind != Kind::Uniform || !given.name.starts_with(input.name)) continue;
        const std::optional<size_t> own =
            offsetOf(input.element, std::string_view(given.name).substr(input.name.size()));
        // A field's values would override all of those that its struct has for it.
        if (own &&
            (whole == nullptr || !bindings.uniforms.contains(whole->name) || bindings.uniforms.contains(input.name)))
            std::tie(whole, offset) = std::pair(&input, own);
    }
    if (!offset || !given.file.empty()) return false;
    interp::Values& values = bindings.uniforms[whole->name];
    values.resize(std::max(values.size(), *offset + given.values.size()));
    std::ranges::copy(given.values, values.begin() + static_cast<ptrdiff_t>(*offset));
    return true;
}

}  // namespace

const interp::Input* inputNamed(std::span<const interp::Input> inputs, std::string_view name) {
    const auto find = [&](const auto& matches) {
        const auto found = std::ranges::find_if(inputs, matches);
        return found != inputs.end() ? &*found : nullptr;
    };
    const std::string prefix = std::string(name) + ".";
    const interp::Input* found = find([&](const interp::Input& input) {
        return input.kind == Kind::Tensor && input.name.starts_with(prefix) && input.name.ends_with("primal") &&
               input.name.find('.', prefix.size()) == std::string::npos;
    });
    if (found == nullptr) found = find([&](const interp::Input& input) { return input.name == name; });
    if (found != nullptr) return found;
    return find([&](const interp::Input& input) { return input.name.ends_with("." + std::string(name)); });
}

bool bindGiven(std::span<const Given> given, std::span<const interp::Input> inputs, const FileBinder& bindFile,
               interp::Bindings& bindings, Diagnostics& diagnostics) {
    for (const Given& each : given) {
        const interp::Input* input = inputNamed(inputs, each.name);
        if (input == nullptr && bindPart(each, inputs, bindings)) continue;
        std::string problem;
        if (input == nullptr)
            problem = fmt::format("'{}' is not something that a host binds by itself", each.name);
        else if (!each.file.empty() || input->kind == Kind::Texture)
            problem = bindFile ? bindFile(each, *input, bindings) : "no file or texture can be given here";
        else if (input->kind == Kind::Uniform)
            bindings.uniforms[input->name] = each.values;
        else
            bindings.buffers[input->name] = bufferOf(each, *input);
        if (problem.empty()) continue;
        diagnostics.report(each.range, diag::badWhere, problem);
        return false;
    }
    return true;
}

std::optional<Runner> Runner::prepare(ir::Module& module, ir::Function* root, Diagnostics& diagnostics,
                                      const interp::Options& options) {
    opt::indexInMemory(module);
    interp::expandForEngine(module, root);
    try {
        Runner runner;
        for (const ir::Inst* global : module.globals) runner.unusedGlobals_.insert(global->name.str());
        runner.code_ = interp::translate(module, root, options, interp::Use::Program);
        for (const ir::Function* function : ir::reachableFunctions({&root, 1})) {
            for (const ir::Inst* inst : function->body != nullptr ? ir::instsOfBody(function->body) : ir::Insts()) {
                runner.holdsTextures_ |= inst->type->is(ir::OpaqueKind::Texture);
                for (const ir::Inst* operand : inst->operands()) {
                    if (operand->op == ir::Op::Global) runner.unusedGlobals_.erase(operand->name.str());
                }
            }
        }
        return runner;
    } catch (interp::Trap& stop) {
        report(stop, root->range, diagnostics);
        return std::nullopt;
    }
}

std::span<const interp::Input> Runner::inputs() const { return code_->inputs; }

bool Runner::uses(const interp::Input& input) const {
    // The engine notes only its reads of memory.
    if (input.kind == Kind::Texture)
        return holdsTextures_ && !unusedGlobals_.contains(input.name.substr(0, input.name.find_first_of(".[")));
    return std::ranges::any_of(code_->resources, [&](const interp::Resource& resource) {
        return resource.input.name == input.name && interp::isUsed(*code_, resource);
    });
}

std::optional<Outcome> Runner::run(interp::Bindings& bindings, uint64_t steps, std::string& printed,
                                   Diagnostics& diagnostics) const {
    interp::Values all;
    const interp::Grid grid(*code_, {1, 1, 1});
    interp::Plan plan = grid.plan();
    plan.describe = [](uint64_t) { return "the expression"; };
    plan.finish = [&](const interp::Machine& machine) {
        for (const interp::Result& result : code_->results) {
            for (size_t at = 0; at < result.rows.size(); ++at)
                all.push_back(machine.read(result.rows[at], result.kinds[at], 0));
        }
    };
    const interp::Outcome ran = interp::runBatches(*code_, plan, bindings, {steps, steps, 1}, diagnostics);
    printed += ran.printed;
    if (!ran.finished) return std::nullopt;
    const ir::Function& root = *code_->root;
    Outcome outcome;
    std::span<const Scalar> rest = all;
    for (const ir::Field& field : root.result->fields) {
        const std::span<const Scalar> own = rest.first(interp::Shapes(false).dataOf(field.type).size());
        outcome.scalars.emplace_back(own.begin(), own.end());
        rest = rest.subspan(own.size());
    }
    rest = all;
    outcome.result = takeValue(root.result, rest);
    for (const ir::Inst* parameter : root.parameters) {
        if (parameter->direction == ir::Direction::In) continue;
        outcome.parameters.push_back(takeValue(autodiff::valueTypeOf(parameter), rest));
        outcome.parameters.back().name = parameter->name.str();
    }
    for (const interp::Resource& resource : code_->resources) {
        if (resource.kind == interp::Resource::Kind::Buffer && resource.isWritten)
            outcome.written.push_back(resource.input.name);
    }
    return outcome;
}

}  // namespace slanglens::eval
