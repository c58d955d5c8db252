#include "emit/text/dialect.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <functional>

#include "base/target_info.h"
#include "emit/text/spellings.h"
#include "ir/builder.h"
#include "ir/printer.h"

namespace slanglens::emit {

using namespace ir;

namespace {

bool isNameLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == ':';
}

/// Whether it is one call or one parenthesis, with perhaps members and indices after it.
bool bindsTightly(std::string_view text) {
    int depth = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text.substr(at, 2) == "->" && at + 2 < text.size()) at += 2;
        const char letter = text[at];
        const bool isCast = depth == 0 && at > 0 && text[at - 1] == ')' && letter != '.' && letter != '[';
        if (isCast ||
            (depth == 0 && !isNameLetter(letter) && std::string_view(".([").find(letter) == std::string_view::npos))
            return false;
        if (letter == '(' || letter == '[') ++depth;
        if (letter == ')' || letter == ']') --depth;
    }
    return true;
}

/// Whether the brace that it starts with is closed only at its end.
bool isOneList(std::string_view text) {
    int depth = 0;
    const auto closes = [&](char letter) { return (depth += letter == '{' ? 1 : letter == '}' ? -1 : 0) == 0; };
    return std::find_if(text.begin(), text.end(), closes) == text.end() - 1;
}

/// An array's length, which is a specialization constant or arithmetic on some.
Text lengthText(Dialect& dialect, const Inst* length) {
    if (length->op == Op::Global) return dialect.nameOf(length);
    if (length->op == Op::Constant) return dialect.literal(length->value);
    const auto part = [&](size_t index) { return lengthText(dialect, length->operand(index)).primary(); };
    if (isShift(length->op) && infoOf(dialect.output.module.target).grammar == TargetInfo::Grammar::Wgsl)
        return {fmt::format("{} {} u32({})", part(0), length->op == Op::ShiftLeft ? "<<" : ">>", part(1)),
                Precedence::Loose};
    if (const std::optional<BinaryOp> binary = asBinary(length->op))
        return {fmt::format("{} {} {}", part(0), spelling(*binary), part(1)), Precedence::Loose};
    if (const std::optional<UnaryOp> unary = asUnary(length->op))
        return {std::string(spelling(*unary)) + part(0), Precedence::Prefix};
    if (length->op == Op::Convert) return fmt::format("{}({})", dialect.typeName(length->type), part(0));
    return {fmt::format("{} ? {} : {}", part(0), part(1), part(2)), Precedence::Loose};
}

/// Through fields, elements and pointers.
bool leadsToAny(const Type* type, const std::vector<const Type*>& goals, HashSet<const Type*>& seen) {
    while (type->element != nullptr) type = type->element;
    if (!seen.insert(type).second) return false;
    return std::ranges::count(goals, type) != 0 ||
           std::ranges::any_of(type->fields, [&](const Field& field) { return leadsToAny(field.type, goals, seen); });
}

/// Any other instruction that is given a pointer means the memory behind it.
bool computesWithPointers(Op op) {
    return op == Op::Offset || op == Op::Convert || op == Op::BitCast || op == Op::Select || asBinary(op).has_value();
}

size_t takeNumber(std::string_view& rest) {
    size_t number = 0;
    for (; !rest.empty() && std::isdigit(static_cast<unsigned char>(rest[0])) != 0; rest.remove_prefix(1))
        number = number * 10 + static_cast<size_t>(rest[0] - '0');
    return number;
}

}  // namespace

Dialect::Dialect(Module& module, Diagnostics& diagnostics, std::string_view language, std::string_view reservedWords)
    : output(module, diagnostics, language) {
    reserved_.reserve(
        "if else for while do switch case default break continue return struct const static void bool int float double "
        "half uint true false "
        "class enum union typedef template typename this namespace using extern inline volatile sizeof goto long short "
        "unsigned signed char auto public");
    reserved_.reserve(reservedWords);
    output.names = NameScope(&reserved_);
    output.names.reserve(spelledNames(module.target));
}

std::string Dialect::structName(const Type* type) {
    if (output.hasName(type) && std::erase(postponedStructs_, type) == 0) return output.nameOf(type, {});
    const std::string name = output.nameOf(type, type->name.text());
    openStructs_.push_back(type);
    MappedText text;
    const SourceRange range = type->range.valid() ? type->range : output.range;
    text.addLine(fmt::format("struct {}{} {{", structAttributes(type), name), range);
    for (size_t index = 0; index < type->fields.size(); ++index) {
        const Field& field = type->fields[index];
        text.addLine(fieldDeclaration(field, fieldName(type, index)), field.range.valid() ? field.range : range, 1);
    }
    text.addLine(infoOf(output.module.target).grammar == TargetInfo::Grammar::Wgsl ? "}" : "};", range);
    output.declare(text);
    openStructs_.pop_back();
    while (openStructs_.empty() && !postponedStructs_.empty()) structName(postponedStructs_.back());
    return name;
}

std::string Dialect::pointeeName(const Type* type) {
    HashSet<const Type*> seen;
    if (!type->is(TypeKind::Struct) || openStructs_.empty() || type == openStructs_.back() ||
        !leadsToAny(type, openStructs_, seen))
        return typeName(type);
    if (!output.hasName(type)) postponedStructs_.push_back(type);
    const std::string name = output.nameOf(type, type->name.text());
    output.helper(fmt::format("struct {};", name));
    return name;
}

std::string Dialect::fieldName(const Type* type, size_t index) {
    if (const auto known = fieldNames_.find(type); known != fieldNames_.end()) return known->second[index];
    NameScope scope(&reserved_);
    // A field must not hide a struct, under the name that the struct has here.
    for (const Field& field : type->fields) {
        const Type* named = field.type;
        while (named->element != nullptr) named = named->element;
        if (!named->is(TypeKind::Struct)) continue;
        std::string words = typeName(field.type);
        std::ranges::replace_if(words, std::not_fn(isNameLetter), ' ');
        scope.reserve(words);
    }
    std::vector<std::string> names;
    for (const Field& field : type->fields) names.push_back(scope.claim(field.name.text()));
    return (fieldNames_[type] = std::move(names))[index];
}

std::string Dialect::arrayLength(const Type* array) {
    const Target target = output.module.target;
    if (array->length != nullptr && infoOf(target).has(TargetInfo::hasSpecializedLengths))
        return lengthText(*this, array->length).text;
    return array->count == unsized ? "" : std::to_string(array->count);
}

std::string Dialect::local(const Type* type, const std::string& name, const std::string& initial, bool /*isMutable*/) {
    const size_t brace = initial.find('{');
    if (brace != std::string::npos && isOneList(initial.substr(brace)) && initial.substr(0, brace) == typeName(type))
        return declarator(type, name) + initial.substr(brace);
    const Target target = output.module.target;
    const bool isPrecise = infoOf(target).has(TargetInfo::hasPrecise) && locals.precise.contains(name);
    return (isPrecise ? "precise " : "") + declarator(type, name) + (initial.empty() ? "" : " = " + initial);
}

std::string Dialect::bracketed(const Type* type, const std::string& name) {
    std::string lengths;
    for (; type->is(TypeKind::Array); type = type->element) lengths += "[" + arrayLength(type) + "]";
    return typeName(type) + (name.empty() ? "" : " " + name) + lengths;
}

Demands Dialect::demandsOf(const Inst* inst) {
    const bool isTexture = isOnTexture(inst->op) && !infoOf(output.module.target).has(TargetInfo::hasOurTextureMethods);
    return {.repeatsOperands =
                isTexture ||
                repeatsOperand(hasTemplate(inst->op) ? inst->name.text() : spellingOf(inst->op, output.module.target))};
}

const std::string& Dialect::nameOf(const Inst* inst) {
    if (inst->op == Op::Global) return output.nameOf(inst, inst->name.text());
    std::string& name = locals.names[inst];
    if (!name.empty()) return name;
    name = locals.scope.claim(isNamedByText(inst->op) ? "" : inst->name.text());
    if (inst->op == Op::Variable && inst->has(Modifier::Precise)) locals.precise.insert(name);
    return name;
}

const std::vector<const Inst*>& Dialect::globalsOf(const Function* function) {
    if (const auto found = usedGlobals_.find(function); found != usedGlobals_.end()) return found->second;
    HashSet<const Inst*> used;
    for (const Inst* inst : allInsts(function->body)) {
        for (const Inst* item : inst->operands()) {
            if (item->op == Op::Global) used.insert(item);
        }
        if (inst->callee != nullptr) used.insert(globalsOf(inst->callee).begin(), globalsOf(inst->callee).end());
    }
    std::vector<const Inst*>& globals = usedGlobals_[function];
    std::copy_if(output.module.globals.begin(), output.module.globals.end(), std::back_inserter(globals),
                 [&](const Inst* global) { return used.contains(global); });
    return globals;
}

Text Dialect::value(const Inst* inst) {
    if (inst->op == Op::Constant) return literal(inst->value);
    if (inst->op == Op::String) return quoteString(inst->name.text());
    if (inst->op == Op::Zero || inst->op == Op::Undefined)
        return inst->type->is(TypeKind::Scalar) ? literal({inst->type->scalar, 0}) : zero(inst->type);
    if (isPlace(inst)) return pointerTo(inst);
    if (isConstant(inst)) return operation(inst);
    if (!locals.temporaries->isInlined(inst)) return nameOf(inst);
    const Inst* home = locals.temporaries->homeOf(inst);
    return home != nullptr ? place(home->operand(0)) : operation(inst);
}

std::vector<std::string> Dialect::values(Insts insts) {
    std::vector<std::string> texts;
    for (const Inst* inst : insts) texts.push_back(value(inst).text);
    return texts;
}

std::vector<std::string> Dialect::parts(const Inst* inst) {
    if (inst->op != Op::Splat || inst->type->is(TypeKind::Vector)) return values(inst->operands());
    return std::vector<std::string>(inst->type->count, value(knownPart(output.module, inst, 0)).text);
}

std::string Dialect::components(const Inst* vector, uint32_t first, uint32_t count) {
    if (vector->type->is(TypeKind::Scalar) || count == vector->type->count) return value(vector).text;
    return value(vector).primary() + "." + std::string("xyzw").substr(first, count);
}

Text Dialect::place(const Inst* address) {
    switch (address->op) {
    case Op::FieldAddress:
        return place(address->operand(0)).primary() + "." +
               fieldName(address->operand(0)->type->element, static_cast<size_t>(address->immediate));
    case Op::ElementAddress: {
        const std::optional<int64_t> index = constantInteger(address->operand(1));
        const Type* whole = address->operand(0)->type->element;
        const std::string base = place(address->operand(0)).primary();
        if (whole->is(TypeKind::Vector) && index && *index >= 0 && *index < std::min(whole->count, 4U))
            return base + "." + "xyzw"[*index];
        return fmt::format("{}[{}]", base, index ? std::to_string(*index) : operand(address, 1));
    }
    case Op::BufferElement: return spell("$0[$1]", address);
    case Op::BufferContents: return value(address->operand(0));
    case Op::BufferCounter: return output.refuse("a buffer's counter");
    case Op::ByteAddress:
    case Op::TexelAddress: return output.refuse("an atomic operation on this resource");
    default:
        return isPlace(address) ? Text(nameOf(address))
                                : Text("*" + value(address).at(Precedence::Prefix), Precedence::Prefix);
    }
}

Text Dialect::pointerTo(const Inst* address) {
    return {"&" + place(address).at(Precedence::Prefix), Precedence::Prefix};
}

Text Dialect::fieldThroughArrow(const Inst* address) {
    const Text whole = place(address->operand(0));
    const std::string field = fieldName(address->operand(0)->type->element, static_cast<size_t>(address->immediate));
    const bool isOneStep = whole.text.starts_with('*') && !whole.text.starts_with("**");
    return isOneStep ? whole.text.substr(1) + "->" + field : whole.primary() + "." + field;
}

Text Dialect::number(Scalar value, std::string_view suffix, std::string_view fromBits) {
    if (isFloat(value.kind) && !std::isfinite(value.real())) {
        return fmt::format(fmt::runtime(fromBits), fmt::format("0x{:08X}u", convert(value, ScalarKind::Float).bits()));
    }
    const std::string digits = value.toString();
    // The digits of the smallest integer are out of range before the minus applies.
    if (isSignedInteger(value.kind) && bitWidth(value.kind) >= 32 &&
        value.bits() == uint64_t{1} << (bitWidth(value.kind) - 1)) {
        return {fmt::format("{}{} - 1", value.payload + 1, suffix), Precedence::Sum};
    }
    return {digits + std::string(suffix), digits[0] == '-' ? Precedence::Prefix : Precedence::Primary};
}

std::array<const Inst*, 2> Dialect::sidesOf(const Inst* inst) const {
    std::array<const Inst*, 2> sides{inst->operand(0), inst->operand(1)};
    const Inst*& spread = sides[sides[1]->op == Op::Splat ? 1 : 0];
    const bool spreads = isArithmetic(inst->op) && inst->op != Op::Remainder;
    if (!spreads || !inst->type->is(TypeKind::Vector) || spread->op != Op::Splat) return sides;
    if (isConstant(spread) || (locals.temporaries->isInlined(spread) && locals.temporaries->homeOf(spread) == nullptr))
        spread = spread->operand(0);
    return sides;
}

Text Dialect::infix(const Inst* inst, std::string_view symbol) {
    Precedence own = Precedence::Loose;
    if (inst->op == Op::Add || inst->op == Op::Subtract) own = Precedence::Sum;
    if (inst->op == Op::Multiply || inst->op == Op::Divide || inst->op == Op::Remainder) own = Precedence::Product;
    const Precedence right = isBitwise(inst->op) || isShift(inst->op) || symbol == "&" || symbol == "|"
                                 ? Precedence::Prefix
                                 : static_cast<Precedence>(static_cast<int>(own) + 1);
    const std::array<const Inst*, 2> sides = sidesOf(inst);
    const std::string left = value(sides[0]).at(own == Precedence::Loose ? right : own);
    return {fmt::format("{} {} {}", left, symbol, value(sides[1]).at(right)), own};
}

Text Dialect::call(const Inst* inst) {
    std::vector<std::string> arguments;
    for (const Inst* parameter : inst->callee->parameters) {
        const Inst* argument = inst->operand(arguments.size());
        arguments.push_back(parameter->direction == Direction::In ? value(argument).text : reference(argument));
    }
    for (const Inst* global : globalsOf(inst->callee)) {
        if (!passedGlobal(global).empty()) arguments.push_back(nameOf(global));
    }
    return fmt::format("{}({})", functionName(inst->callee), join(arguments));
}

std::string Dialect::placeholder(std::string_view& rest, const Inst* inst, bool standsAlone) {
    if (rest.starts_with("TR")) {
        rest.remove_prefix(2);
        return typeName(inst->type);
    }
    const char kind = rest.empty() || std::isdigit(static_cast<unsigned char>(rest[0])) != 0 ? '\0' : rest[0];
    if (kind != '\0') rest.remove_prefix(1);
    if (kind == '$') return "$";
    const size_t index = takeNumber(rest);
    if (kind == '[' && rest.starts_with(']')) rest.remove_prefix(1);
    if ((kind == 'G' || kind == '[') && index < inst->assembly.size()) return typeName(inst->assembly[index].type);
    if (kind == '*') return index < inst->operandCount() ? join(values(inst->operands().subspan(index))) : "";
    if (index >= inst->operandCount()) return output.refuse("an __intrinsic_asm that names a missing argument");
    const Inst* item = inst->operand(index);
    const Type* type = isPlace(item) ? item->type->element : item->type;
    if (kind == 'T')
        return typeName(hasTemplate(inst->op) && type->is(TypeKind::Opaque) && type->element != nullptr ? type->element
                                                                                                        : type);
    if (kind == 'S') return typeName(type->isNumeric() ? output.module.scalarType(type->scalar) : type);
    if (kind == 'N') return std::to_string(std::max(type->count, 1U));
    if (kind != '\0') return output.refuse(fmt::format("${} in an __intrinsic_asm", kind));
    const Text text = isPlace(item) && !computesWithPointers(inst->op) ? place(item) : value(item);
    return standsAlone && (rest.empty() || std::string_view(",)]}").find(rest[0]) != std::string_view::npos)
               ? text.text
               : text.primary();
}

Text Dialect::spell(std::string_view pattern, const Inst* inst) {
    if (pattern.empty()) return output.refuse(fmt::format("the operation {}", opName(inst->op)));
    if (pattern.ends_with(';') && pattern.find('$') == std::string_view::npos)
        return std::string(pattern.substr(0, pattern.size() - 1));
    const bool isMethod = pattern[0] == '.';
    if (std::all_of(pattern.begin() + (isMethod ? 1 : 0), pattern.end(), isNameLetter)) {
        std::vector<std::string> arguments;
        for (size_t index = isMethod ? 1 : 0; index < inst->operandCount(); ++index)
            arguments.push_back(fmt::format("${}", index));
        return spell(fmt::format("{}{}({})", isMethod ? "$0" : "", pattern, join(arguments)), inst);
    }
    std::string text;
    for (std::string_view rest = pattern; !rest.empty();) {
        const char letter = rest[0];
        rest.remove_prefix(1);
        const bool standsAlone =
            text.ends_with('(') || text.ends_with('[') || text.ends_with(", ") || text.ends_with('{');
        if (letter == '$')
            text += placeholder(rest, inst, standsAlone);
        else
            text += letter;
    }
    return {text, bindsTightly(text) ? Precedence::Primary : Precedence::Loose};
}

Text Dialect::operation(const Inst* inst) {
    if (hasTemplate(inst->op)) return spell(inst->name.text(), inst);
    if (const std::optional<BinaryOp> binary = asBinary(inst->op)) return infix(inst, spelling(*binary));
    if (const std::optional<UnaryOp> unary = asUnary(inst->op))
        return {std::string(spelling(*unary)) + value(inst->operand(0)).primary(), Precedence::Prefix};
    switch (inst->op) {
    case Op::Load: return place(inst->operand(0));
    case Op::Offset: return {spell("$0 + $1", inst).text, Precedence::Sum};
    case Op::Construct:
    case Op::Splat: return fmt::format("{}({})", typeName(inst->type), join(parts(inst)));
    case Op::Convert:
        return holdsOpaque(inst->type) ? Text(output.refuse("a resource that is made from a handle"))
                                       : spell("$TR($0)", inst);
    case Op::Field:
        return value(inst->operand(0)).primary() + "." +
               fieldName(inst->operand(0)->type, static_cast<size_t>(inst->immediate));
    case Op::Element: {
        const std::optional<int64_t> index = constantInteger(inst->operand(1));
        const Inst* whole = inst->operand(0);
        if (whole->type->is(TypeKind::Vector) && index && *index >= 0 && *index < std::min(whole->type->count, 4U))
            return components(whole, static_cast<uint32_t>(*index), 1);
        return fmt::format("{}[{}]", value(whole).primary(), index ? std::to_string(*index) : operand(inst, 1));
    }
    case Op::Swizzle: {
        std::string text = value(inst->operand(0)).primary() + ".";
        for (const uint32_t index : swizzleIndices(inst)) text += "xyzw"[index & 3];
        return text;
    }
    case Op::Select:
        return {
            fmt::format(
                "{} ? {} : {}",
                value(inst->operand(0)).at(inst->operand(0)->op == Op::Select ? Precedence::Sum : Precedence::Loose),
                value(inst->operand(1)).at(Precedence::Sum), value(inst->operand(2)).at(Precedence::Sum)),
            Precedence::Loose};
    case Op::Call: return call(inst);
    case Op::SpirvAsm: return output.refuse("a spirv_asm block");
    case Op::Print: return output.refuse("printf");
    default: return spell(spellingOf(inst, output.module.target), inst);
    }
}

}  // namespace slanglens::emit
