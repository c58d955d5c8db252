// Functions and their statements, with `for`, `while` and `else if` recovered from the regions.
#include "emit/text/statements.h"

#include "base/target_info.h"

#include <algorithm>

namespace slanglens::emit {

using namespace ir;

namespace {

bool isOnlyBreak(const Region* region, const Inst* loop) {
    return region->first != nullptr && region->first->op == Op::Break && region->first->target == loop;
}

bool alwaysReturns(const Inst* inst) {
    if (inst == nullptr || inst->op != Op::If)
        return inst != nullptr && (inst->op == Op::Return || inst->op == Op::Unreachable);
    return alwaysReturns(inst->regions[0]->last) && alwaysReturns(inst->regions[1]->last);
}

class FunctionPrinter {
public:
    FunctionPrinter(Dialect& dialect, const Function* function, SourceRange range, opt::Effects& effects,
                    MappedText& out)
        : dialect_(dialect),
          function_(function),
          range_(range),
          out_(out),
          isWgsl_(infoOf(dialect.output.module.target).grammar == TargetInfo::Grammar::Wgsl),
          temporaries_(function, effects, [&](const Inst* inst) { return dialect.demandsOf(inst); }) {}

    void print() {
        dialect_.locals = {function_, &temporaries_, NameScope(&dialect_.output.names), {}};
        dialect_.output.range = range_;
        declareTypes();
        std::vector<std::string> parameters;
        for (const Inst* parameter : function_->parameters) parameters.push_back(dialect_.parameter(parameter));
        for (const Inst* global : function_->stage ? std::vector<const Inst*>() : dialect_.globalsOf(function_)) {
            if (std::string passed = dialect_.passedGlobal(global); !passed.empty())
                parameters.push_back(std::move(passed));
        }
        if (!out_.lines.empty()) out_.addLine("");
        line(dialect_.signature(function_, std::move(parameters)) + (function_->body != nullptr ? " {" : ";"));
        if (function_->body == nullptr) return;
        ++indent_;
        for (const std::string& statement : dialect_.prologue(function_)) line(statement);
        printRegion(function_->body);
        dialect_.output.range = range_;
        if (!function_->body->endsInExit() && !dialect_.implicitResult().empty())
            line(fmt::format("return {};", dialect_.implicitResult()));
        --indent_;
        line("}");
        if (const std::string after = dialect_.epilogue(function_); !after.empty()) line("\n" + after);
    }

private:
    /// So that no local takes the name of a struct that the function has yet to mention.
    void declareTypes() {
        for (const Inst* inst : allInsts(function_->body)) {
            if (inst->op == Op::Construct && inst->type->is(TypeKind::Struct)) dialect_.typeName(inst->type);
            if (inst->op == Op::Variable && inst->type->element->is(TypeKind::Struct))
                dialect_.typeName(inst->type->element);
        }
    }

    void line(std::string_view text) { out_.addLine(text, dialect_.output.range, indent_); }

    void focus(const Inst* inst) {
        if (inst->range.valid() && !function_->isBuiltin) dialect_.output.range = inst->range;
    }

    bool hasStatement(const Inst* inst) const {
        if (inst->op == Op::Variable) return temporaries_.initializerOf(inst) == nullptr;
        return !temporaries_.isInlined(inst);
    }

    const Inst* nextStatement(const Inst* from) const {
        while (from != nullptr && !hasStatement(from)) from = from->next;
        return from;
    }

    bool declares(const Inst* inst) const {
        return inst->op == Op::Store && inst->operand(0)->op == Op::Variable &&
               temporaries_.initializerOf(inst->operand(0)) == inst;
    }

    void printRegion(const Region* region) { printFrom(region->first); }

    void printFrom(const Inst* first) {
        for (const Inst* inst = nextStatement(first); inst != nullptr; inst = nextStatement(inst->next)) {
            focus(inst);
            printHeading(inst);
            const Inst* next = nextStatement(inst->next);
            if (declares(inst) && next != nullptr && next->op == Op::Loop && isCounted(next, inst->operand(0))) {
                printHeading(next);
                printLoop(next, simpleStatement(inst));
                inst = next;
            } else {
                printStatement(inst);
            }
        }
    }

    void printHeading(const Inst* statement) {
        const Heading* heading = dialect_.headingOf(statement);
        if (heading == nullptr) return;
        if (!out_.text.ends_with("{\n")) out_.addLine("", heading->range);
        out_.addLine(heading->text, heading->range, indent_);
    }

    void printBlock(const std::string& head, const Inst* first) {
        line(head.empty() ? "{" : head + " {");
        ++indent_;
        printFrom(first);
        --indent_;
    }

    void close(const Inst* control) {
        focus(control);
        line("}");
    }

    void printStatement(const Inst* inst) {
        switch (inst->op) {
        case Op::If: printIf(inst, dialect_.controlHints(inst)); return close(inst);
        case Op::Loop: return printLoop(inst, "");
        case Op::Switch: return printSwitch(inst);
        case Op::Block: throw InternalError("a Block reached a text printer", inst->range);
        case Op::Break: return line("break;");
        case Op::Continue:
            if (stepsInBody_.contains(inst->target)) {
                printBlock("", inst->target->regions[1]->first);
                close(inst);
            }
            return line("continue;");
        case Op::Unreachable:
            if (function_->result->is(TypeKind::Void) || alwaysReturns(inst->previous)) return;
            return line(fmt::format("return {};", dialect_.value(dialect_.output.module.zero(function_->result)).text));
        case Op::Return: {
            const std::string result = inst->operandCount() > 0 ? dialect_.operand(inst, 0) : dialect_.implicitResult();
            if (!result.empty())
                line(fmt::format("return {};", result));
            else if (inst->parent != function_->body)
                line("return;");
            return;
        }
        default: line(simpleStatement(inst) + ";");
        }
    }

    std::string simpleStatement(const Inst* inst) {
        if (inst->op == Op::Variable)
            return dialect_.local(inst->type->element, std::string(dialect_.nameOf(inst)), "", true);
        if (inst->op == Op::Store) return assignment(inst);
        const std::string text = dialect_.operation(inst).text;
        if (inst->type->is(TypeKind::Void) || dialect_.demandsOf(inst).declaresItself) return text;
        if (!temporaries_.isUsed(inst)) return isWgsl_ ? "_ = " + text : text;
        return dialect_.local(inst->type, std::string(dialect_.nameOf(inst)), text, false);
    }

    std::string assignment(const Inst* store) {
        const Inst* address = store->operand(0);
        const Inst* source = store->operand(1);
        if (declares(store) && isConstant(source) && source->operandCount() > 0) {
            return dialect_.local(source->type, std::string(dialect_.nameOf(address)), dialect_.operation(source).text,
                                  true);
        }
        const bool isWrittenHere = temporaries_.isInlined(source) && !isPlace(source) &&
                                   (temporaries_.homeOf(source) == nullptr || temporaries_.homeOf(source) == store);
        const std::string text = (isWrittenHere ? dialect_.operation(source) : dialect_.value(source)).text;
        if (declares(store)) return dialect_.local(source->type, std::string(dialect_.nameOf(address)), text, true);
        if (std::string special = dialect_.store(address, text); !special.empty()) return special;
        const std::string target = dialect_.place(address).text;
        const std::optional<BinaryOp> op = isWrittenHere ? asBinary(source->op) : std::nullopt;
        if (op && *op <= BinaryOp::Divide && text.starts_with(fmt::format("{} {} ", target, spelling(*op))) &&
            dialect_.value(source->operand(0)).text == target && dialect_.hasCompound(source)) {
            if (*op <= BinaryOp::Subtract && constantInteger(source->operand(1)) == 1)
                return target + (*op == BinaryOp::Add ? "++" : "--");
            const std::string rest = text.substr(target.size() + 3);
            const std::string right = dialect_.operand(source, 1);
            return fmt::format("{} {}= {}", target, spelling(*op), right.size() < rest.size() ? right : rest);
        }
        return fmt::format("{} = {}", target, text);
    }

    std::string condition(const Inst* branch, bool negated) {
        const Inst* test = branch->operand(0);
        if (!negated) return dialect_.value(test).text;
        if (test->op == Op::Not && temporaries_.isInlined(test) && temporaries_.homeOf(test) == nullptr)
            return dialect_.operand(test, 0);
        return "!" + dialect_.value(test).primary();
    }

    /// Leaves the last brace open.
    void printIf(const Inst* branch, const std::string& prefix) {
        const bool negated = branch->regions[0]->empty();
        printBlock(fmt::format("{}if ({})", prefix, condition(branch, negated)),
                   branch->regions[negated ? 1 : 0]->first);
        if (negated || branch->regions[1]->empty()) return;
        focus(branch);
        const Inst* only = nextStatement(branch->regions[1]->first);
        if (only == nullptr || only->op != Op::If || only->next != nullptr) return printBlock("} else", only);
        focus(only);
        printIf(only, "} else ");
    }

    void printSwitch(const Inst* inst) {
        line(fmt::format("{}switch ({}) {{", dialect_.controlHints(inst), dialect_.operand(inst, 0)));
        for (const Region* region : inst->regions) {
            std::vector<std::string> labels;
            for (const int64_t label : region->labels) {
                labels.push_back((isWgsl_ ? "" : "case ") + dialect_.label(inst, label).text);
            }
            if (region->isDefault) labels.emplace_back("default");
            if (labels.empty()) continue;
            printBlock(isWgsl_ ? "case " + join(labels) + ":" : join(labels, ": ") + ":", region->first);
            if (!region->endsInExit() && !isWgsl_) out_.addLine("break;", dialect_.output.range, indent_ + 1);
            close(inst);
        }
        if (isWgsl_ && std::none_of(inst->regions.begin(), inst->regions.end(),
                                    [](const Region* region) { return region->isDefault; }))
            line("default: {}");
        line("}");
    }

    /// The If at the top of a loop that does nothing but leave it, or null.
    const Inst* testOf(const Inst* loop) const {
        const Inst* first = nextStatement(loop->regions[0]->first);
        if (first == nullptr || first->op != Op::If) return nullptr;
        const auto leavesOn = [&](size_t side) {
            return isOnlyBreak(first->regions[side], loop) && first->regions[1 - side]->empty();
        };
        return leavesOn(0) || leavesOn(1) ? first : nullptr;
    }

    /// Whether the continuing region fits in the head of a `for`.
    bool hasSimpleStep(const Inst* loop) const {
        size_t count = 0;
        for (const Inst* inst = nextStatement(loop->regions[1]->first); inst != nullptr;
             inst = nextStatement(inst->next), ++count) {
            if (inst->op != Op::Store || declares(inst)) return false;
        }
        return count <= (isWgsl_ ? 1 : 3);
    }

    bool isCounted(const Inst* loop, const Inst* variable) const {
        const Inst* step = loop->regions[1]->last;
        return step != nullptr && hasSimpleStep(loop) && step->op == Op::Store && step->operand(0) == variable &&
               !temporaries_.isUsedAfter(variable, loop);
    }

    void printLoop(const Inst* loop, const std::string& initializer) {
        focus(loop);
        const bool isSimple = hasSimpleStep(loop);
        const Inst* test = isSimple || !isWgsl_ ? testOf(loop) : nullptr;
        const std::string holds = test != nullptr ? condition(test, !test->regions[0]->empty()) : "";
        std::vector<std::string> steps;
        for (const Inst* inst = nextStatement(loop->regions[1]->first); isSimple && inst != nullptr;
             inst = nextStatement(inst->next))
            steps.push_back(assignment(inst));
        std::string head = fmt::format("for ({}; {}; {})", initializer, holds, join(steps));
        if (steps.empty())
            head = isWgsl_ && holds.empty() ? "loop" : fmt::format("while ({})", holds.empty() ? "true" : holds);
        if (!isSimple && !isWgsl_) stepsInBody_.insert(loop);
        printBlock(dialect_.controlHints(loop) + head, test != nullptr ? test->next : loop->regions[0]->first);
        ++indent_;
        if (!isSimple && isWgsl_) {
            printBlock("continuing", loop->regions[1]->first);
            close(loop);
        } else if (!isSimple && !loop->regions[0]->endsInExit()) {
            printRegion(loop->regions[1]);
        }
        --indent_;
        close(loop);
    }

    Dialect& dialect_;
    const Function* function_;
    SourceRange range_;
    MappedText& out_;
    bool isWgsl_;
    Temporaries temporaries_;
    /// The loops whose continuing region is repeated before each `continue`.
    HashSet<const Inst*> stepsInBody_;
    int indent_ = 0;
};

/// A function of the built-in library stands for a call of it in the user's code. Callees come first in `functions`.
HashMap<const Function*, SourceRange> blamedRanges(const std::vector<const Function*>& functions) {
    HashMap<const Function*, SourceRange> ranges;
    for (auto at = functions.rbegin(); at != functions.rend(); ++at) {
        const Function* function = *at;
        const SourceRange own = ranges.try_emplace(function, function->range).first->second;
        for (const Inst* inst : allInsts(function->body)) {
            if (inst->callee != nullptr && inst->callee->isBuiltin)
                ranges.try_emplace(inst->callee, function->isBuiltin || !inst->range.valid() ? own : inst->range);
        }
    }
    return ranges;
}

}  // namespace

MappedText printFunctions(Dialect& dialect, const std::vector<const Function*>& functions) {
    opt::Effects effects;
    MappedText code;
    HashMap<const Function*, SourceRange> ranges = blamedRanges(functions);
    for (const Function* function : functions)
        FunctionPrinter(dialect, function, ranges[function], effects, code).print();
    return code;
}

MappedText printModule(Dialect& dialect) {
    Output& output = dialect.output;
    const std::vector<Function*> functions = reachableFunctions(output.module.roots);
    // What a host program looks up by name gets the first choice.
    for (const Function* root : output.module.roots) {
        if (root->stage) output.nameEntryPoint(root);
        dialect.functionName(root);
    }
    for (const Inst* global : output.module.globals) dialect.nameOf(global);
    for (const Function* function : functions) {
        for (const Annotation& annotation : function->annotations) {
            if (annotation.kind == Mark::Prelude) output.helper(argumentText(&annotation));
            if (annotation.kind == Mark::Extension && infoOf(output.module.target).has(TargetInfo::hasExtensionLines))
                output.require(fmt::format("#extension {} : require", argumentText(&annotation)));
        }
    }
    for (const Function* function : functions) dialect.functionName(function);
    for (const Inst* global : output.module.globals) {
        output.range = global->range.valid() ? global->range : output.module.roots.front()->range;
        dialect.declareGlobal(global);
    }
    const MappedText code = printFunctions(dialect, {functions.begin(), functions.end()});
    dialect.finishDeclarations();
    return output.finish(code);
}

}  // namespace slanglens::emit
