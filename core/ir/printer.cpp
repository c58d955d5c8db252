// The IR as text, for people.
#include "ir/printer.h"

#include <array>
#include <cctype>

#include "base/diagnostic.h"
#include "base/hash.h"

namespace slanglens::ir {
namespace {

std::string snakeCase(std::string_view name) {
    std::string text;
    for (const char letter : name) {
        if (std::isupper(letter) != 0 && !text.empty()) text += '_';
        text += static_cast<char>(std::tolower(letter));
    }
    return text;
}

std::string annotationsText(const Annotations& annotations) {
    std::string text;
    for (const Annotation& annotation : annotations) {
        std::string arguments;
        for (const Annotation::Argument& argument : annotation.arguments) {
            if (!arguments.empty()) arguments += ", ";
            if (argument.global != nullptr)
                arguments += "@" + argument.global->name.str();
            else
                arguments += argument.text.empty() ? argument.value.toString() : quoteString(argument.text.text());
        }
        text += arguments.empty() ? fmt::format(" [{}]", annotation.kind.spelling())
                                  : fmt::format(" [{}({})]", annotation.kind.spelling(), arguments);
    }
    return text;
}

std::string annotationsText(const Inst* inst) {
    return inst->annotations != nullptr ? annotationsText(*inst->annotations) : "";
}

class Printer {
public:
    MappedText print(std::span<Function* const> functions) {
        for (const Function* function : functions) printFunction(function);
        MappedText result = std::move(types_);
        result.append(globals_);
        if (!globals_.lines.empty()) result.addLine("");
        result.append(code_);
        return result;
    }

private:
    std::string typeText(const Type* type) {
        declare(type);
        return toString(type);
    }

    void declare(const Type* type) {
        if (!declared_.insert(type).second) return;
        if (type->element != nullptr) declare(type->element);
        if (!type->is(TypeKind::Struct) || type->isPair) {
            for (const Field& field : type->fields) declare(field.type);
            return;
        }
        for (const Field& field : type->fields) declare(field.type);
        types_.addLine(fmt::format("struct {}{} {{", type->name, annotationsText(type->annotations)), type->range);
        for (const Field& field : type->fields) {
            types_.addLine(
                fmt::format("{}: {}{}", field.name, toString(field.type), annotationsText(field.annotations)),
                field.range, 1);
        }
        types_.addLine("}", type->range);
        types_.addLine("");
    }

    std::string list(Insts values) {
        std::string text;
        for (const Inst* item : values) text += (text.empty() ? "" : ", ") + value(item);
        return text;
    }

    std::string global(const Inst* inst) {
        if (printedGlobals_.insert(inst).second) {
            const std::string initial = inst->operandCount() > 0 ? " = " + list(inst->operands()) : "";
            globals_.addLine(
                fmt::format("global @{}: {}{}{}", inst->name, typeText(inst->type), initial, annotationsText(inst)),
                inst->range);
        }
        return "@" + inst->name.str();
    }

    std::string value(const Inst* inst) {
        if (inst->op == Op::Global) return global(inst);
        if (inst->op == Op::String) return quoteString(inst->name.text());
        if (inst->op == Op::Constant) return inst->value.toString() + (isUnsignedInteger(inst->value.kind) ? "u" : "");
        if (inst->op == Op::Undefined) return "undefined";
        if (isConstant(inst) && !names_.contains(inst)) {
            return fmt::format("{}({})", typeText(inst->type), inst->op == Op::Zero ? "0" : list(inst->operands()));
        }
        return "%" + localName(inst);
    }

    std::string localName(const Inst* inst) {
        if (const auto found = names_.find(inst); found != names_.end()) return found->second;
        const bool isNamed = !inst->name.empty() && !isNamedByText(inst->op);
        const std::string stem = effectOf(inst->op) == Effect::Control ? snakeCase(opName(inst->op))
                                 : isNamed                             ? inst->name.str()
                                                                       : "";
        const int repeat = repeats_[stem]++;
        if (stem.empty()) return names_[inst] = std::to_string(repeat);
        return names_[inst] = repeat == 0 ? stem : fmt::format("{}.{}", stem, repeat);
    }

    void printFunction(const Function* function) {
        static constexpr std::array<std::string_view, 4> directions{"", "out ", "inout ", "ref "};
        names_.clear();
        repeats_.clear();
        std::string parameters;
        for (const Inst* parameter : function->parameters) {
            const bool isExcluded = function->isDifferentiable && !parameter->isDifferentiable;
            const Type* type = parameter->direction == Direction::In ? parameter->type : parameter->type->element;
            parameters += fmt::format("{}{}{}{}: {}{}", parameters.empty() ? "" : ", ",
                                      isExcluded && type->hasFloats() ? "no_diff " : "",
                                      directions[static_cast<size_t>(parameter->direction)], value(parameter),
                                      typeText(parameter->type), annotationsText(parameter));
        }
        std::string line = fmt::format("func {}({})", function->name, parameters);
        if (!function->result->is(TypeKind::Void))
            line += " -> " + typeText(function->result) + annotationsText(function->resultAnnotations);
        if (function->stage) line += fmt::format(" [{}]", stageName(*function->stage));
        line += annotationsText(function->annotations);
        if (function->forwardRule != nullptr) line += fmt::format(" [forward rule {}]", function->forwardRule->name);
        if (function->backwardRule != nullptr) line += fmt::format(" [backward rule {}]", function->backwardRule->name);
        if (function->primalSubstitute != nullptr)
            line += fmt::format(" [substitute {}]", function->primalSubstitute->name);
        if (!code_.lines.empty()) code_.addLine("");
        code_.addLine(function->body != nullptr ? line + " {" : line, function->range);
        if (function->body == nullptr) return;
        printRegion(function->body, 1);
        code_.addLine("}", function->range);
    }

    void printRegion(const Region* region, int indent) {
        for (const Inst* inst : *region) {
            if (effectOf(inst->op) == Effect::Control) {
                printControl(inst, indent);
                continue;
            }
            const std::string text = operation(inst);
            code_.addLine(inst->type->is(TypeKind::Void)
                              ? text
                              : fmt::format("%{}: {} = {}", localName(inst), typeText(inst->type), text),
                          inst->range, indent);
        }
    }

    std::string operation(const Inst* inst) {
        if (inst->op == Op::Call) return fmt::format("call {}({})", inst->callee->name, list(inst->operands()));
        std::string text = snakeCase(opName(inst->op));
        if (inst->target != nullptr) return text + " " + value(inst->target);
        if (isNamedByText(inst->op)) text += " " + quoteString(inst->name.text());
        if (inst->operandCount() > 0) text += " " + list(inst->operands());
        if (inst->op == Op::Field || inst->op == Op::FieldAddress) {
            const Type* type = inst->op == Op::Field ? inst->operand(0)->type : inst->operand(0)->type->element;
            return text + "." + type->fields[static_cast<size_t>(inst->immediate)].name.str();
        }
        if (inst->op == Op::Swizzle) {
            text += '.';
            for (const uint32_t index : swizzleIndices(inst)) text += "xyzw"[index & 3];
            return text;
        }
        return text + (inst->immediate != 0 ? fmt::format(" #{}", inst->immediate) : "") + annotationsText(inst);
    }

    void printControl(const Inst* inst, int indent) {
        std::string head = inst->op == Op::If ? "if" : fmt::format("{}: {}", value(inst), snakeCase(opName(inst->op)));
        if (inst->operandCount() > 0) head += " " + list(inst->operands());
        if (inst->op == Op::Loop && inst->immediate != 0) head += fmt::format(" at most {}", inst->immediate);
        code_.addLine(head + annotationsText(inst) + " {", inst->range, indent);
        for (const Region* region : inst->regions) {
            if (inst->op == Op::Switch) {
                std::string labels = region->isDefault ? "default" : "";
                for (const int64_t label : region->labels)
                    labels += fmt::format("{}{}", labels.empty() ? "case " : ", ", label);
                code_.addLine(labels + ":", inst->range, indent);
            } else if (region != inst->regions[0] && !region->empty()) {
                code_.addLine(inst->op == Op::If ? "} else {" : "} continuing {", inst->range, indent);
            }
            printRegion(region, indent + 1);
        }
        code_.addLine("}", inst->range, indent);
    }

    MappedText types_;
    MappedText globals_;
    MappedText code_;
    HashSet<const Type*> declared_;
    HashSet<const Inst*> printedGlobals_;
    HashMap<const Inst*, std::string> names_;
    HashMap<std::string, int> repeats_;
};

}  // namespace

std::string quoteString(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\')
            result += {'\\', letter};
        else if (letter == '\n')
            result += "\\n";
        else if (static_cast<unsigned char>(letter) < ' ')
            result += fmt::format("\\{:03o}", static_cast<int>(letter));
        else
            result += letter;
    }
    return result + '"';
}

MappedText print(std::span<Function* const> functions) { return Printer().print(functions); }

MappedText print(const Module& module) { return print(reachableFunctions(module.roots, true)); }

}  // namespace slanglens::ir
