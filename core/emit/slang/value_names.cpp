#include "emit/slang/value_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "base/letters.h"
#include "ir/formulas.h"
#include "ir/numbers.h"
#include "ir/tentative_names.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr size_t longestName = 24;

std::string withoutMark(Name name) {
    std::string text = name.str();
    std::erase(text, tentativeMark);
    return text;
}

std::string lowered(std::string text) {
    if (!text.empty()) text[0] = lowerLetter(text[0]);
    return text;
}

/// These only pick or spread a value, and so go by its name.
bool isView(Op op) {
    return op == Op::Load || op == Op::Field || op == Op::Element || op == Op::Swizzle || op == Op::Splat ||
           op == Op::Detach || op == Op::FieldAddress || op == Op::ElementAddress || op == Op::BufferElement ||
           op == Op::BufferContents;
}

/// `Eval` of `Lobe<float>.eval<2>`.
std::string calleeWord(const Function* callee) {
    std::string word;
    int depth = 0;
    for (const char letter : (callee->sweepOf != nullptr ? callee->sweepOf : callee)->name.text()) {
        depth += static_cast<int>(letter == '<');
        if (depth == 0 && letter == '.') word.clear();
        if (depth == 0 && (std::isalnum(static_cast<unsigned char>(letter)) != 0 || (letter == '_' && !word.empty())))
            word += letter;
        depth -= static_cast<int>(letter == '>');
    }
    return capitalized(word);
}

/// What kind of thing the value is.
std::string nounOf(const Inst* value) {
    if (isComparison(value->op) || value->op == Op::And || value->op == Op::Or || value->op == Op::Not) return "Test";
    switch (value->op) {
    case Op::Add: return "Sum";
    case Op::Subtract: return "Difference";
    case Op::Multiply:
    case Op::MatrixMultiply: return "Product";
    case Op::Divide: return "Quotient";
    case Op::Negate: return "Negated";
    case Op::Select: return "Choice";
    case Op::Convert: return "Converted";
    case Op::Call:
        return value->callee->isBuiltin && !value->callee->range.valid() ? "Term" : calleeWord(value->callee);
    case Op::Variable: return "Total";
    case Op::Construct: return value->type->isPair ? "Pair" : value->type->is(TypeKind::Vector) ? "Vector" : "Parts";
    default: return isFunction(value->op) ? capitalized(std::string(opName(value->op))) : "Value";
    }
}

class Describer {
public:
    explicit Describer(const Function* function) : insts_(allInsts(function->body)) {
        for (auto at = insts_.rbegin(); at != insts_.rend(); ++at) {
            const std::string purpose = purposeOf(*at);
            const bool isByComponent = (*at)->op == Op::Construct && (*at)->type->is(TypeKind::Vector) &&
                                       (*at)->operandCount() == std::min((*at)->type->count, 4U) &&
                                       !(*at)->name.empty();
            for (size_t index = 0; index < (*at)->operandCount() && !purpose.empty(); ++index) {
                const Inst* operand = (*at)->operand(index);
                if (operand->parent == nullptr) continue;
                purposes_[operand] = isByComponent ? purpose + "XYZW"[index] : purpose;
                if (isByComponent) components_.insert(operand);
            }
        }
    }

    const std::vector<Inst*>& insts() const { return insts_; }

    /// By its operands where those have names, and else by what it is computed for.
    std::string describe(const Inst* value) const {
        const std::string name = isView(value->op) ? stemOf(value) : byOperands(value);
        if (!name.empty() && (name.size() <= longestName || isView(value->op))) return name;
        if (value->op == Op::Call && value->callee->range.valid()) return lowered(nounOf(value) + "Result");
        const auto purpose = purposes_.find(value);
        const std::string noun = nounOf(value);
        if (purpose == purposes_.end()) return lowered(noun);
        if (components_.contains(value)) return purpose->second;
        return purpose->second + (purpose->second.ends_with(noun) ? "Part" : noun);
    }

private:
    /// What the operands of the instruction are computed for.
    std::string purposeOf(const Inst* user) const {
        if (user->op == Op::Return) return "result";
        if (user->op == Op::Store) return stemOf(user->operand(0));
        if (!user->name.empty() && !isNamedByText(user->op)) return withoutMark(user->name);
        const auto found = purposes_.find(user);
        return found != purposes_.end() ? found->second : "";
    }

    static std::string partStem(const Inst* value, const Type* whole, int depth) {
        const std::string base = stemOf(value->operand(0), depth + 1);
        if (whole->is(TypeKind::Struct)) {
            const std::string field = withoutMark(whole->fields[static_cast<size_t>(value->immediate)].name);
            if (!whole->isPair)
                return base.empty() || base.size() > 4 || base == "this" ? field : base + capitalized(field);
            return value->immediate == 0 || base.empty() ? base : "d" + capitalized(base);
        }
        // A larger index may differ between the instances of a generic, which must get the same names.
        const std::optional<int64_t> index = constantInteger(value->operand(1));
        if (base.empty() || !index || *index < 0 || *index > 3) return base;
        return base + (whole->is(TypeKind::Vector) ? "XYZW" : "0123")[*index];
    }

    /// Empty for a number, and for a value that is computed and has no name.
    static std::string stemOf(const Inst* value, int depth = 0) {
        if (const Inst* formula = formulaOf(value)) value = formula;
        if (!value->name.empty() && !isNamedByText(value->op) && !isConstant(value)) return withoutMark(value->name);
        if (depth > 8) return {};
        switch (value->op) {
        case Op::Field:
        case Op::Element: return partStem(value, value->operand(0)->type, depth);
        case Op::FieldAddress:
        case Op::ElementAddress: return partStem(value, value->operand(0)->type->element, depth);
        case Op::Swizzle: {
            std::string stem = stemOf(value->operand(0), depth + 1);
            if (stem.empty()) return stem;
            for (const uint32_t index : swizzleIndices(value)) stem += "XYZW"[index & 3];
            return stem;
        }
        default: return isView(value->op) || value->op == Op::Convert ? stemOf(value->operand(0), depth + 1) : "";
        }
    }

    static std::string withNumber(const Inst* value, const std::string& stem, const Inst* number) {
        const bool isFirst = value->operand(0) == number;
        const std::string word = capitalized(stem);
        // A constant that is printed as a formula does not read as its number.
        const bool isLiteral = formulaOf(number) == nullptr && std::ranges::none_of(number->operands(), formulaOf);
        const auto is = [&](double wanted) { return isLiteral && isNumber(number, wanted); };
        switch (value->op) {
        case Op::Multiply: return (is(2) ? "twice" : is(0.5) ? "half" : "scaled") + word;
        case Op::Divide: return (isFirst ? "inverse" : is(2) ? "half" : "scaled") + word;
        case Op::Add: return is(1) ? stem + "PlusOne" : "shifted" + word;
        case Op::Subtract:
            if (!is(1)) return "shifted" + word;
            return isFirst ? "oneMinus" + word : stem + "MinusOne";
        case Op::Equal: return is(0) ? stem + "IsZero" : stem + nounOf(value);
        default: return isFunction(value->op) ? lowered(nounOf(value)) + word : stem + nounOf(value);
        }
    }

    static std::string_view linkOf(Op op) {
        switch (op) {
        case Op::Add: return "Plus";
        case Op::Subtract: return "Minus";
        case Op::Multiply:
        case Op::MatrixMultiply: return "Times";
        case Op::Divide: return "Over";
        case Op::Dot: return "Dot";
        case Op::Cross: return "Cross";
        case Op::Equal: return "Is";
        case Op::NotEqual: return "IsNot";
        case Op::Less: return "IsBelow";
        case Op::Greater: return "IsAbove";
        case Op::LessEqual: return "IsAtMost";
        case Op::GreaterEqual: return "IsAtLeast";
        default: return {};
        }
    }

    static std::string byOperands(const Inst* value) {
        if (value->operandCount() == 0 || value->op == Op::Call || value->op == Op::Select) return {};
        const Inst* first = value->operand(0);
        const std::string left = stemOf(first);
        if (value->operandCount() == 2 && value->op != Op::Construct) {
            const Inst* second = value->operand(1);
            const std::string right = stemOf(second);
            if (left.empty() != right.empty() && isConstant(left.empty() ? first : second))
                return withNumber(value, left + right, left.empty() ? first : second);
            if (left.empty() && !right.empty() && isFunction(value->op) && linkOf(value->op).empty())
                return lowered(nounOf(value)) + capitalized(right);
            if (left.empty() || (right.empty() && !(isFunction(value->op) && linkOf(value->op).empty()))) return {};
            if (value->op == Op::Multiply && left == right) return left + "Squared";
            const std::string_view link = linkOf(value->op);
            if (!link.empty()) return fmt::format("{}{}{}", left, link, capitalized(right));
        }
        if (left.empty()) return {};
        if (value->op == Op::Negate) return "minus" + capitalized(left);
        if (value->op == Op::Transpose) return left + "Transposed";
        return isFunction(value->op) ? lowered(nounOf(value)) + capitalized(left) : left + nounOf(value);
    }

    std::vector<Inst*> insts_;
    HashMap<const Inst*, std::string> purposes_;
    /// These are one component of a named vector.
    HashSet<const Inst*> components_;
};

bool canBeNamed(const Inst* inst) { return !inst->type->is(TypeKind::Void) && !isNamedByText(inst->op); }

}  // namespace

void nameTentatively(Module& module) {
    for (Function* function : reachableFunctions(module.roots, true)) {
        if (function->body == nullptr || function->isBuiltin) continue;
        const Describer describer(function);
        std::vector<std::pair<Inst*, std::string>> names;
        for (Inst* inst : describer.insts()) {
            const bool isComputed =
                isComputation(inst->op) || inst->op == Op::Call || (isAggregate(inst->op) && inst->op != Op::Splat);
            if (isComputed && inst->name.empty() && canBeNamed(inst))
                names.emplace_back(inst, describer.describe(inst));
        }
        for (const auto& [inst, name] : names) inst->name = Name(name + tentativeMark);
    }
}

void takeTentativeNames(Function* function, ValueNames& names) {
    const Describer describer(function);
    for (const Inst* inst : describer.insts()) {
        if (!canBeNamed(inst) || (!inst->name.empty() && !isTentative(inst->name))) continue;
        names[inst] = Name(inst->name.empty() ? describer.describe(inst) : withoutMark(inst->name));
    }
    for (Inst* inst : describer.insts()) {
        if (canBeNamed(inst) && isTentative(inst->name)) inst->name = inst->op == Op::Variable ? names[inst] : Name();
    }
}

}  // namespace slanglens::emit
