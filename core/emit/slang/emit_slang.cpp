// The two ways to print a derivative.
#include "emit/slang/emit_slang.h"

#include <algorithm>

#include "emit/slang/dialect.h"
#include "emit/slang/passes.h"
#include "emit/slang/rule_helpers.h"
#include "emit/slang/view_dialect.h"
#include "emit/slang/wrapping.h"
#include "emit/text/statements.h"
#include "layout/type_layout.h"
#include "opt/passes.h"

namespace slanglens::emit {

using namespace ir;

namespace {

bool hasLoop(const Function* function) {
    const std::vector<Inst*> insts = allInsts(function->body);
    return std::any_of(insts.begin(), insts.end(), [](const Inst* inst) { return inst->op == Op::Loop; });
}

/// The root's own two sweeps read best as one function, with no context between them.
void joinSweeps(Module& module, Function* root, bool headsSweeps) {
    bool isLong = false;
    for (Inst* call : allInsts(root->body)) {
        if (call->op != Op::Call || root->primal == nullptr || call->callee->sweepOf != root->primal) continue;
        const bool isPrimal = call->callee->role == FunctionRole::PrimalSweep;
        isLong |= headsSweeps && isPrimal && hasLoop(call->callee);
        if (isLong) {
            addComment(module, call,
                       isPrimal ? "Run the function, and keep what the gradients need." : "Carry the gradients back.");
        }
        opt::inlineCall(module, call);
    }
    opt::simplify(module, root);
}

/// It prints for the user's own file, where the structs, globals and callees are declared already.
class RuleDialect : public SlangDialect {
public:
    RuleDialect(Module& module, const RuleNames& names, Diagnostics& diagnostics)
        : SlangDialect(module, diagnostics), names_(names) {
        wrapped.insert(names.wrapped.begin(), names.wrapped.end());
        for (const std::string& name : names.parameters) reserveWordsOf(name);
        for (const std::string& name : names.taken) reserveWordsOf(name);
        for (const Inst* inst : allInsts(module.roots.front()->body)) {
            if (inst->callee != nullptr) reserveWordsOf(inst->callee->name.text());
            for (const Inst* global : inst->operands()) {
                if (global->op != Op::Global) continue;
                reserveWordsOf(global->name.text());
                output.setName(global, global->name.str());
            }
        }
    }

    bool isRealPair(const Type* type) const override { return type->isPair; }
    std::string signature(const Function*, std::vector<std::string>) override { return {}; }

    std::string parameter(const Inst* parameter) override {
        const auto index = static_cast<size_t>(parameter->immediate);
        const std::string& name = names_.parameters.at(index);
        locals.names[parameter] = isGenericAdjoint(parameter) ? locals.scope.claim(name + "Value") : name;
        return {};
    }

    std::vector<std::string> prologue(const Function* function) override {
        std::vector<std::string> lines = SlangDialect::prologue(function);
        for (const Inst* parameter : function->parameters) {
            if (!isGenericAdjoint(parameter)) continue;
            lines.push_back(fmt::format("let {} = {};", nameOf(parameter),
                                        asValue(parameter->type, names_.parameters[parameter->immediate])));
        }
        return lines;
    }

    std::string typeName(const Type* type) override {
        if (!isGeneric(type) || !type->isNumeric()) return SlangDialect::typeName(type);
        if (type->is(TypeKind::Scalar)) return names_.genericFloat;
        return type->is(TypeKind::Vector)
                   ? fmt::format("vector<{}, {}>", names_.genericFloat, type->count)
                   : fmt::format("matrix<{}, {}, {}>", names_.genericFloat, type->count, type->columns);
    }

    Text literal(Scalar value) override {
        if (!isGeneric(output.module.scalarType(value.kind))) return SlangDialect::literal(value);
        const Scalar single = convert(value, ScalarKind::Float);
        return fmt::format("{}({})", names_.genericFloat,
                           SlangDialect::literal(single.real() == value.real() ? single : value).text);
    }

    Text zero(const Type* type) override {
        // Braces would give the fields their initializers.
        const bool isGradient = type->is(TypeKind::Struct) && !type->isPair && type->differential == type;
        return isGradient && exists(type) ? Text(typeName(type) + ".dzero()") : SlangDialect::zero(type);
    }

    Text operation(const Inst* inst) override {
        const bool isPart = inst->op == Op::Field || (inst->op == Op::Load && inst->operand(0)->op == Op::FieldAddress);
        if (isPart && needsCast(inst->type)) {
            const Inst* step = inst->op == Op::Load ? inst->operand(0) : inst;
            const Type* whole = inst->op == Op::Load ? step->operand(0)->type->element : step->operand(0)->type;
            if (whole->isPair && step->immediate == 1) return asValue(inst->type, SlangDialect::operation(inst).text);
        }
        if (inst->op == Op::Construct && inst->type->isPair && needsCast(inst->operand(1)->type))
            return fmt::format("diffPair({}, {})", operand(inst, 0), asDifferential(inst->operand(1)));
        return SlangDialect::operation(inst);
    }

protected:
    bool exists(const Type* type) const override { return !type->isPair && !type->is(KnownType::Context); }

    std::string argument(const Inst* call, size_t index) override {
        const Function* derivative = call->callee->standsFor != nullptr ? call->callee->standsFor : call->callee;
        const bool isAdjoint =
            derivative->derivation == Derivation::Backward && isGenericAdjoint(call->callee->parameters[index]);
        return isAdjoint ? asDifferential(call->operand(index)) : SlangDialect::argument(call, index);
    }

private:
    bool isGeneric(const Type* type) const {
        type = layout::innermostElement(type);
        return !names_.genericFloat.empty() && type->isNumeric() && type->scalar == ScalarKind::Double;
    }
    /// Slang does not know that `T.Differential` is `T`, though it knows that of a vector or a matrix of `T`.
    bool needsCast(const Type* type) const {
        return isGeneric(type) && layout::innermostElement(type)->is(TypeKind::Scalar);
    }
    bool isGenericAdjoint(const Inst* parameter) const {
        return parameter->direction == Direction::In && parameter->isDifferentiable && needsCast(parameter->type);
    }
    std::string asValue(const Type* type, const std::string& differential) {
        return fmt::format("__slang_noop_cast<{}>({})", typeName(type), differential);
    }
    std::string asDifferential(const Inst* gradient) {
        std::string type = typeName(gradient->type);
        type.insert(names_.genericFloat.size(), ".Differential");
        return fmt::format("__slang_noop_cast<{}>({})", type, value(gradient).text);
    }

    const RuleNames& names_;
};

/// Overloads stand together, under one comment.
void declareHelpers(Dialect& dialect, std::vector<RuleHelper> helpers, const std::vector<Function*>& reached) {
    std::erase_if(helpers, [&](const RuleHelper& helper) { return std::ranges::count(reached, helper.function) == 0; });
    std::ranges::stable_sort(helpers, {}, &RuleHelper::name);
    for (auto helper = helpers.begin(); helper != helpers.end();) {
        const RuleHelper first = *helper;
        const std::string name = dialect.output.names.claim(first.name);
        MappedText text;
        text.addLine(fmt::format("// {}", first.explanation));
        for (; helper != helpers.end() && helper->name == first.name; ++helper) {
            dialect.output.setName(helper->function, name);
            text.append(printFunctions(dialect, {helper->function}));
        }
        dialect.output.declare(text);
    }
}

}  // namespace

MappedText emitSlang(Module& module, const SourceManager& sources, Diagnostics& diagnostics) {
    for (Function* root : module.roots) joinSweeps(module, root, false);
    opt::removeUnreachable(module, true);
    const std::vector<RuleHelper> helpers = outlineSpecialCases(module);
    ViewDialect dialect(module, sources, diagnostics);
    if (!prepareForSlang(dialect, diagnostics)) return {};

    for (Function* function : module.functions) {
        if (isCalledByName(function)) function->body = nullptr;
    }
    const std::vector<Function*> reached = reachableFunctions(module.roots);
    std::vector<const Function*> printed;
    for (const Function* function : reached) {
        if (!isCalledByName(function) && std::ranges::count(helpers, function, &RuleHelper::function) == 0)
            printed.push_back(function);
    }
    for (const Function* root : module.roots) dialect.functionName(root);
    for (const Inst* global : module.globals) dialect.nameOf(global);
    for (const Function* function : printed) dialect.functionName(function);
    for (const Inst* global : module.globals) {
        dialect.output.range = global->range.valid() ? global->range : module.roots.front()->range;
        dialect.declareGlobal(global);
    }
    for (const Function* function : printed) dialect.declareConstantsOf(function);
    declareHelpers(dialect, helpers, reached);
    MappedText text = dialect.output.finish(printFunctions(dialect, printed));
    tidyComments(text.text);
    return wrapLines(text);
}

std::string emitRuleBody(Module& module, const RuleNames& names, Diagnostics& diagnostics) {
    Function* root = module.roots.front();
    joinSweeps(module, root, true);
    opt::inlineCalls(module, root, [](const Inst* call) { return !isCalledByName(call->callee); });
    opt::simplify(module, root);
    RuleDialect dialect(module, names, diagnostics);
    if (!prepareForSlang(dialect, diagnostics)) return {};
    zeroPartlySet(module, root);
    assignFields(module, root);

    const std::string function = printFunctions(dialect, {root}).text;
    // What the statements declare for themselves goes inside the braces too.
    MappedText body;
    if (const std::string declarations = dialect.output.finish({}).text; !declarations.empty())
        body.addLine(declarations.substr(0, declarations.size() - 1), {}, 1);
    const size_t start = function.find('\n') + 1;
    body.text += function.substr(start, function.rfind('}') - start);
    tidyComments(body.text);
    return body.text;
}

}  // namespace slanglens::emit
