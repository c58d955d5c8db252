#include "emit/slang/view_dialect.h"

#include "emit/slang/gradient_flow.h"
#include "emit/slang/source_lines.h"
#include "ir/formulas.h"
#include "opt/passes.h"

namespace slanglens::emit {

using namespace ir;

void ViewDialect::declareConstantsOf(const Function* function) {
    for (const Inst* inst : allInsts(function->body)) {
        for (const Inst* operand : inst->operands()) declareConstant(operand);
        for (const Region* region : inst->regions) {
            for (const int64_t value : region->labels) {
                if (const Inst* named = namedLabel(inst, value)) declareConstant(named);
            }
        }
    }
}

void ViewDialect::declareConstant(const Inst* value) {
    if (!isConstant(value)) return;
    const Inst* formula = formulaOf(value);
    if (formula == nullptr || formula->op != Op::Global) {
        for (const Inst* part : (formula != nullptr ? formula : value)->operands()) declareConstant(part);
        return;
    }
    if (output.hasName(formula)) return;
    const std::string source = formula->name.str();
    std::string& name = constants_[{source, formula->operand(0)}];
    if (!name.empty()) return output.setName(formula, name);
    output.range = formula->range;
    if (isEnumCase(formula)) {
        const size_t dot = source.rfind('.');
        auto& [space, members] = enums_[source.substr(0, dot)];
        if (space.empty()) space = output.names.claim(source.substr(0, dot));
        const std::string member = members.claim(source.substr(dot + 1));
        output.declare(fmt::format("namespace {} {{ static const {} = {}; }}", space, declarator(value->type, member),
                                   literal(value->value).text),
                       formula->range);
        output.setName(formula, space + "." + member);
    } else {
        declareGlobal(formula);
    }
    name = nameOf(formula);
}

void ViewDialect::declareGlobal(const Inst* global) {
    for (const Inst* initial : global->operands()) declareConstant(initial);
    SlangDialect::declareGlobal(global);
}

void ViewDialect::arrange(Function* function) {
    if (!runsBackward(function) || function->isBuiltin) return SlangDialect::arrange(function);
    sumByLine(output.module, function, sources_);
    opt::removeDeadCode(function, effects_);
    SlangDialect::arrange(function);
    keepToLines(function, valueNames, sources_);
}

std::vector<std::string> ViewDialect::prologue(const Function* function) {
    headings_.clear();
    if (runsBackward(function) && !function->isBuiltin) headings_ = headingsOf(locals, sources_);
    return SlangDialect::prologue(function);
}

const Heading* ViewDialect::headingOf(const Inst* statement) {
    const auto found = headings_.find(statement);
    return found != headings_.end() ? &found->second : nullptr;
}

Text ViewDialect::label(const Inst* choice, int64_t value) {
    const Inst* named = namedLabel(choice, value);
    return named != nullptr ? operation(named) : SlangDialect::label(choice, value);
}

Text ViewDialect::value(const Inst* inst) {
    return formulaOf(inst) != nullptr ? operation(inst) : SlangDialect::value(inst);
}

Text ViewDialect::operation(const Inst* inst) {
    const Inst* formula = formulaOf(inst);
    if (formula == nullptr) return SlangDialect::operation(inst);
    return formula->op == Op::Global ? Text(nameOf(formula)) : SlangDialect::operation(formula);
}

}  // namespace slanglens::emit
