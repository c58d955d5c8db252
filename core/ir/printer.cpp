// The IR as text: for people, or exactly, for `parser.cpp`.
#include "ir/printer.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <unordered_map>

#include "base/diagnostic.h"
#include "base/hash.h"
#include "ir/text_names.h"

namespace slanglens::ir {
namespace {

bool isPlainName(std::string_view name) {
    const auto isPlain = [](unsigned char letter) { return letter == '_' || std::isalnum(letter) != 0; };
    return !name.empty() && std::isdigit(name[0]) == 0 && std::ranges::all_of(name, isPlain);
}

/// Gives each owner a name of its own, as `f`, `f'1` and `` `Lobe.eval` ``.
class UniqueNames {
public:
    const std::string& of(const void* owner, std::string wanted) {
        const auto [place, isNew] = names_.try_emplace(owner, std::move(wanted));
        if (const int repeat = isNew ? repeats_[place->second]++ : 0; repeat > 0)
            place->second += fmt::format("'{}", repeat);
        return place->second;
    }

private:
    std::unordered_map<const void*, std::string> names_;
    HashMap<std::string, int> repeats_;
};

std::string quoted(Name name) { return isPlainName(name.text()) ? name.str() : fmt::format("`{}`", name); }

/// Without a type, a number is an `int`, a `uint` or a `float`.
std::string scalarText(Scalar value, bool isExact) {
    using enum ScalarKind;
    const std::string text = value.toString() + (isUnsignedInteger(value.kind) ? "u" : "");
    const bool isUsual = value.kind == Bool || value.kind == Int32 || value.kind == UInt32 || value.kind == Float;
    return isUsual || !isExact ? text : fmt::format("{}({})", scalarName(value.kind), value.toString());
}

class Printer {
public:
    /// With the module that owns the functions, the text is exact.
    explicit Printer(Module* exact = nullptr) : exact_(exact) {}

    MappedText print(std::span<Function* const> functions) {
        if (exact_ != nullptr) std::ranges::for_each(exact_->globals, [&](const Inst* inst) { global(inst); });
        for (const Function* function : functions) printFunction(function);
        MappedText result = std::move(types_);
        result.append(globals_);
        if (!globals_.lines.empty()) result.addLine("");
        result.append(code_);
        return result;
    }

private:
    std::string annotationsText(const Annotations& annotations) {
        std::string text;
        for (const Annotation& annotation : annotations) {
            std::string arguments;
            for (const Annotation::Argument& argument : annotation.arguments)
                arguments += (arguments.empty() ? "" : ", ") + argumentText(argument);
            text += arguments.empty() ? fmt::format(" [{}]", annotation.kind.spelling())
                                      : fmt::format(" [{}({})]", annotation.kind.spelling(), arguments);
        }
        return text;
    }

    std::string annotationsText(const Inst* inst) {
        return inst->annotations != nullptr ? annotationsText(*inst->annotations) : "";
    }

    std::string argumentText(const Annotation::Argument& argument) {
        const std::string text = argument.global != nullptr ? globalName(argument.global)
                                 : argument.text.empty()    ? ""
                                                            : quoteString(argument.text.text());
        if (exact_ == nullptr) return text.empty() ? argument.value.toString() : text;
        if (text.empty()) return scalarText(argument.value, true);
        return argument.value.payload != 0 ? text + " = " + scalarText(argument.value, true) : text;
    }

    std::string globalName(const Inst* inst) {
        return "@" + (exact_ != nullptr ? globalNames_.of(inst, quoted(inst->name)) : inst->name.str());
    }

    std::string functionName(const Function* function) {
        return exact_ != nullptr ? functionNames_.of(function, quoted(function->name)) : function->name.str();
    }

    /// Only `Module::pairOf` makes such, so it needs no declaration.
    bool isImplicit(const Type* type) const {
        if (exact_ == nullptr || !type->isPair) return type->isPair;
        return type->fields.size() == 2 && exact_->differentialOf(type->part(0)) != nullptr &&
               exact_->pairOf(type->part(0)) == type;
    }

    std::string typeName(const Type* type) {
        if (exact_ == nullptr) return toString(type);
        if (isImplicit(type)) return fmt::format("pair<{}>", typeName(type->part(0)));
        if (type->is(TypeKind::Struct)) {
            // A name that could be a built-in type's is quoted.
            const bool isOwn = isPlainName(type->name.text()) && std::isupper(type->name.text()[0]) != 0 &&
                               !findOpaqueKind(type->name.text());
            return structNames_.of(type, isOwn ? type->name.str() : fmt::format("`{}`", type->name));
        }
        if (type->is(TypeKind::Opaque)) return opaqueTypeName(type);
        if (!type->is(TypeKind::Array) && !type->is(TypeKind::Pointer)) return toString(type);
        if (type->length == nullptr)
            return typeName(type->element) + toString(type).substr(toString(type->element).size());
        if (type->length->op != Op::Global) throw InternalError("the IR's text has no length that is an expression");
        return fmt::format("{}[{} {}]", typeName(type->element), type->count, globalName(type->length));
    }

    std::string opaqueTypeName(const Type* type) {
        std::string arguments;
        const auto add = [&](const std::string& text) { arguments += (arguments.empty() ? "" : ", ") + text; };
        if (!type->name.empty()) add(quoteString(type->name.text()));
        if (type->known != KnownType::None) add(fmt::format("known {}", knownTagName(type->known)));
        if (type->element != nullptr) add(typeName(type->element));
        for (const int64_t argument : type->arguments) add(std::to_string(argument));
        return std::string(opaqueName(type->opaque)) + (arguments.empty() ? "" : "<" + arguments + ">");
    }

    std::string typeText(const Type* type) {
        declare(type);
        return typeName(type);
    }

    void declare(const Type* type) {
        if (!declared_.insert(type).second) return;
        if (type->element != nullptr) declare(type->element);
        for (const Field& field : type->fields) declare(field.type);
        if (!type->is(TypeKind::Struct) || isImplicit(type)) return;
        const std::string facts = exact_ != nullptr ? factsOf(type) : "";
        types_.addLine(fmt::format("struct {}{}{} {{", typeName(type), facts, annotationsText(type->annotations)),
                       type->range);
        for (const Field& field : type->fields) {
            const std::string name = exact_ != nullptr ? quoted(field.name) : field.name.str();
            types_.addLine(fmt::format("{}: {}{}{}", name, typeName(field.type),
                                       exact_ != nullptr ? factsOf(field) : "", annotationsText(field.annotations)),
                           field.range, 1);
        }
        types_.addLine("}", type->range);
        types_.addLine("");
        if (exact_ != nullptr && type->differential != nullptr) declare(type->differential);
    }

    std::string factsOf(const Type* type) {
        std::string text = type->isPair ? " pair" : "";
        if (type->isDifferentiablePointer) text += " pointer";
        if (type->known != KnownType::None) text += fmt::format(" known {}", knownTagName(type->known));
        if (type->tensorElement != nullptr) text += " of " + typeText(type->tensorElement);
        if (type->differential != nullptr) text += " differential " + typeName(type->differential);
        return text;
    }

    static std::string factsOf(const Field& field) {
        std::string text = field.derivative >= 0 ? fmt::format(" derivative {}", field.derivative) : "";
        if (field.matrixLayout != MatrixLayout::Default)
            text += field.matrixLayout == MatrixLayout::RowMajor ? " by_row" : " by_column";
        return text;
    }

    std::string list(Insts values) {
        std::string text;
        for (const Inst* item : values) text += (text.empty() ? "" : ", ") + value(item);
        return text;
    }

    std::string global(const Inst* inst) {
        if (printedGlobals_.insert(inst).second) {
            const std::string initial = inst->operandCount() > 0 ? " = " + list(inst->operands()) : "";
            globals_.addLine(fmt::format("global {}: {}{}{}", globalName(inst), typeText(inst->type), initial,
                                         annotationsText(inst)),
                             inst->range);
        }
        return globalName(inst);
    }

    std::string value(const Inst* inst) {
        if (inst->op == Op::Global) return global(inst);
        if (inst->op == Op::String) return quoteString(inst->name.text());
        if (inst->op == Op::Constant) return scalarText(inst->value, exact_ != nullptr);
        if (inst->op == Op::Undefined) return exact_ != nullptr ? typeText(inst->type) + "(undefined)" : "undefined";
        if (isConstant(inst) && !names_.contains(inst)) {
            return fmt::format("{}({})", typeText(inst->type), inst->op == Op::Zero ? "0" : list(inst->operands()));
        }
        return "%" + localName(inst);
    }

    std::string localName(const Inst* inst) {
        if (const auto found = names_.find(inst); found != names_.end()) return found->second;
        const bool isNamed = !inst->name.empty() && !isNamedByText(inst->op);
        const std::string stem = effectOf(inst->op) == Effect::Control ? mnemonicOf(inst->op)
                                 : !isNamed                            ? ""
                                 : exact_ != nullptr                   ? quoted(inst->name)
                                                                       : inst->name.str();
        const int repeat = repeats_[stem]++;
        if (stem.empty()) return names_[inst] = std::to_string(repeat);
        return names_[inst] = repeat == 0 ? stem : fmt::format("{}.{}", stem, repeat);
    }

    std::string qualifiersOf(const Function* function) const {
        if (exact_ == nullptr) return {};
        return fmt::format("{}{}{}", std::ranges::count(exact_->roots, function) != 0 ? "root " : "",
                           function->isBuiltin ? "builtin " : "", function->isDifferentiable ? "differentiable " : "");
    }

    std::string resultText(const Function* function) {
        const std::string text = typeText(function->result) + annotationsText(function->resultAnnotations);
        if (exact_ == nullptr) return text;
        const bool isExcluded = function->isDifferentiable && !function->isResultDifferentiable;
        return (isExcluded ? "no_diff " : "") + (function->resultAnnotations.empty() ? text : "(" + text + ")");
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
                                      isExcluded && (type->hasFloats() || exact_ != nullptr) ? "no_diff " : "",
                                      directions[static_cast<size_t>(parameter->direction)], value(parameter),
                                      typeText(parameter->type), annotationsText(parameter));
        }
        std::string line = fmt::format("{}func {}({})", qualifiersOf(function), functionName(function), parameters);
        if (!function->result->is(TypeKind::Void)) line += " -> " + resultText(function);
        if (function->stage) line += fmt::format(" [{}]", stageName(*function->stage));
        line += annotationsText(function->annotations);
        const auto link = [&](std::string_view relation, const Function* other) {
            if (other != nullptr) line += fmt::format(" [{} {}]", relation, functionName(other));
        };
        link("forward rule", function->forwardRule);
        link("backward rule", function->backwardRule);
        link("substitute", function->primalSubstitute);
        if (exact_ != nullptr) {
            link("patch constants", function->patchConstants);
            link(function->derivation == Derivation::Forward ? "forward of" : "backward of", function->primal);
        }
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
        if (inst->op == Op::Call) return fmt::format("call {}({})", functionName(inst->callee), list(inst->operands()));
        std::string text = mnemonicOf(inst->op);
        if (inst->target != nullptr) return text + " " + value(inst->target);
        if (isNamedByText(inst->op)) text += " " + quoteString(inst->name.text());
        if (inst->operandCount() > 0) text += " " + list(inst->operands());
        if (inst->op == Op::Field || inst->op == Op::FieldAddress) {
            const Type* type = inst->op == Op::Field ? inst->operand(0)->type : inst->operand(0)->type->element;
            const Name name = type->fields[static_cast<size_t>(inst->immediate)].name;
            if (exact_ == nullptr) return text + "." + name.str();
            if (std::ranges::count(type->fields, name, &Field::name) == 1) return text + "." + quoted(name);
        }
        if (inst->op == Op::Swizzle) {
            text += '.';
            for (const uint32_t index : swizzleIndices(inst)) text += "xyzw"[index & 3];
            return text;
        }
        return text + (inst->immediate != 0 ? fmt::format(" #{}", inst->immediate) : "") + piecesText(inst) +
               annotationsText(inst);
    }

    std::string piecesText(const Inst* inst) {
        using Kind = AsmPiece::Kind;
        if (exact_ == nullptr || inst->assembly.empty()) return {};
        std::string text = " asm {";
        for (const AsmPiece& piece : inst->assembly) {
            text += ' ';
            switch (piece.kind) {
            case Kind::Word: text += quoted(piece.text); break;
            case Kind::Id: text += "%" + quoted(piece.text); break;
            case Kind::Integer: text += std::to_string(piece.value); break;
            case Kind::String: text += quoteString(piece.text.text()); break;
            case Kind::Operand: text += fmt::format("${}", piece.value); break;
            case Kind::Type: text += "<" + typeText(piece.type) + ">"; break;
            case Kind::Equals: text += '='; break;
            case Kind::Colon: text += ':'; break;
            case Kind::Bar: text += '|'; break;
            case Kind::LeftParen: text += '('; break;
            case Kind::RightParen: text += ')'; break;
            case Kind::Semicolon: text += ';'; break;
            }
        }
        return text + " }";
    }

    void printControl(const Inst* inst, int indent) {
        std::string head = inst->op == Op::If ? "if" : fmt::format("{}: {}", value(inst), mnemonicOf(inst->op));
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

    Module* exact_;
    UniqueNames structNames_;
    UniqueNames globalNames_;
    UniqueNames functionNames_;
    MappedText types_;
    MappedText globals_;
    MappedText code_;
    HashSet<const Type*> declared_;
    HashSet<const Inst*> printedGlobals_;
    HashMap<const Inst*, std::string> names_;
    HashMap<std::string, int> repeats_;
};

}  // namespace

std::string mnemonicOf(Op op) {
    std::string text;
    for (const char letter : opName(op)) {
        if (std::isupper(letter) != 0 && !text.empty()) text += '_';
        text += static_cast<char>(std::tolower(letter));
    }
    return text;
}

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

std::string printExactly(Module& module) { return Printer(&module).print(reachableFunctions(module.roots, true)).text; }

}  // namespace slanglens::ir
