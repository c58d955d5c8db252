#include "gradcheck/point_call.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "autodiff/differentials.h"
#include "base/diagnostic.h"
#include "interp/shapes.h"
#include "sema/check.h"
#include "sema/header.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

/// Past this nobody would read it.
constexpr size_t mostNumbers = 256;

bool isWritable(const Type* type) {
    if (type->is(TypeKind::Array)) return type->count != unsized && isWritable(type->element);
    if (!type->is(TypeKind::Struct)) return type->isNumeric();
    return (type->is(KnownType::None) || type->is(KnownType::Optional)) &&
           std::ranges::all_of(type->fields, isWritable, &Field::type);
}

eval::Value valueOf(const Type* type, const std::vector<Leaf>& leaves, const Numbers& numbers) {
    std::vector<Scalar> scalars;
    for (size_t i = 0; i < leaves.size(); ++i)
        scalars.push_back(convert(Scalar::ofReal(ScalarKind::Double, numbers.at(i)), leaves[i].kind));
    std::span<const Scalar> rest = scalars;
    return eval::takeValue(type, rest);
}

/// The IR does not say which integers are enums, or how a struct is built.
void addWrittenTypes(const sema::Program& program, const Function& function, Call& call) {
    sema::Decl* declaration = nullptr;
    for (const std::unique_ptr<sema::Module>& module : program.modules().subspan(1)) {
        sema::forEachDecl(module->root, [&](sema::Decl* decl) {
            if (decl->range == function.range && !decl->isSynthesized && decl->syntax != nullptr &&
                decl->syntax->body != nullptr)
                declaration = decl;
        });
    }
    if (declaration == nullptr) return;
    const sema::Signature signature = sema::signatureOf(sema::selfRef(declaration));
    for (size_t i = 0; i < call.arguments.size(); ++i) {
        const Name name = function.parameters[i]->name;
        const auto parameter = std::ranges::find(signature.parameters, name, &sema::SignatureParameter::name);
        if (parameter != signature.parameters.end())
            eval::nameCases(call.arguments[i], parameter->type);
        else if (name == "this" && signature.self)
            eval::nameCases(call.arguments[i], signature.self->type);
    }
}

/// Where the last part of a name such as `Layer<a.B>.eval<4>` starts.
size_t lastPartOf(std::string_view name) {
    size_t start = 0;
    int depth = 0;
    for (size_t i = 0; i < name.size() && !name.substr(start).starts_with("operator"); ++i) {
        depth += name[i] == '<' ? 1 : name[i] == '>' ? -1 : 0;
        if (name[i] == '.' && depth == 0) start = i + 1;
    }
    return start;
}

std::string spelt(std::string_view name, const std::string& self, const std::string& arguments) {
    const size_t start = lastPartOf(name);
    const std::string_view last = name.substr(start);
    const std::string_view owner = name.substr(0, start > 0 ? start - 1 : 0);
    if (last.starts_with("operator")) return "";
    if (last.starts_with("__init")) return fmt::format("{}({})", owner, arguments);
    if (self.empty()) return fmt::format("{}({})", name, arguments);
    const std::string_view outer = owner.substr(lastPartOf(owner));
    if (last == "get" && outer == "__subscript") return fmt::format("{}[{}]", self, arguments);
    // A method may be called `get` too, and then its owner is the type.
    if (last == "get" && !self.starts_with(owner) && !self.starts_with(fmt::format("reinterpret<{}>", owner)))
        return fmt::format("{}.{}", self, outer);
    return fmt::format("{}.{}({})", self, last, arguments);
}

}  // namespace

std::optional<Call> callAt(const Inputs& inputs, const Point& point) {
    Call call;
    for (size_t i = 0; i < point.arguments.size(); ++i) {
        const Inst* parameter = inputs.function()->parameters[i];
        const Type* type = autodiff::valueTypeOf(parameter);
        if (!isWritable(type) || point.arguments[i].size() > mostNumbers ||
            (parameter->direction != Direction::In && parameter->name == "this"))
            return {};
        call.arguments.push_back(parameter->direction == Direction::Out
                                     ? eval::Value()
                                     : valueOf(type, inputs.parameters[i], point.arguments[i]));
    }
    for (const auto& [name, shape] : inputs.memory) {
        if (shape.isRead && !shape.isUniform) return {};
        if (shape.readAs == nullptr) continue;
        if (shape.size() > mostNumbers) return {};
        for (size_t i = 0; i < shape.size(); ++i) {
            const Leaf& leaf = shape.element[i];
            call.uniforms.push_back(fmt::format("{}={}", leaf.name, point.memory.at(name)[i]));
        }
    }
    return call;
}

CallText textOf(const sema::Program& program, const Function& function, std::optional<Call> call) {
    if (!call) return {};
    addWrittenTypes(program, function, *call);
    std::string self;
    std::string arguments;
    std::string variables;
    for (size_t i = 0; i < call->arguments.size(); ++i) {
        const Inst* parameter = function.parameters[i];
        const bool isIn = parameter->direction == Direction::In;
        const std::string value = eval::toTypedSlang(call->arguments[i]);
        if (!isIn && parameter->direction != Direction::Out)
            variables += fmt::format("{} {} = {}", variables.empty() ? " where" : ",", parameter->name, value);
        if (parameter->name == "this")
            self = value;
        else
            arguments += (arguments.empty() ? "" : ", ") + (isIn ? value : parameter->name.str());
    }
    const std::string expression = spelt(function.name.text(), self, arguments);
    return expression.empty() ? CallText() : CallText{expression + variables, std::move(call->uniforms)};
}

}  // namespace slanglens::gradcheck
