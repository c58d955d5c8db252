#include "emit/slang/dialect.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "emit/slang/emit_slang.h"
#include "emit/slang/local_names.h"
#include "emit/slang/passes.h"
#include "emit/text/passes.h"
#include "emit/text/spellings.h"
#include "ir/op_table.h"
#include "layout/type_layout.h"
#include "opt/passes.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// Whether Slang would give a copy of the type, marked `IDifferentiable`, the differential that it has now.
bool hasSynthesizedDifferential(const Type* type) {
    type = layout::innermostElement(type);
    if (type->isPair) return hasSynthesizedDifferential(type->fields[0].type);
    const Type* differential = type->differential;
    if (!type->is(TypeKind::Struct) || differential == nullptr) return type->hasFloats();
    if (type->isDifferentiablePointer || differential->writtenZero != nullptr || differential->writtenAdd != nullptr)
        return false;
    if (differential != type && differential->name != type->name.str() + ".Differential") return false;
    size_t next = 0;
    for (const Field& field : type->fields) {
        if (field.derivative < 0) continue;
        if (static_cast<size_t>(field.derivative) != next || differential->fields[next++].name != field.name ||
            !hasSynthesizedDifferential(field.type))
            return false;
    }
    return next == differential->fields.size();
}

/// Its rows are scalars in the IR, and vectors of one component in Slang.
bool isColumn(const Type* type) { return type->is(TypeKind::Matrix) && type->columns == 1; }

bool isOnAtomic(const Inst* inst) {
    return isAtomic(inst->op) && inst->operand(0)->type->element->is(OpaqueKind::Atomic);
}

/// `eval<2>` of `Lobe<a.B>.eval<2>`.
std::string_view memberName(std::string_view name) {
    int depth = 0;
    for (size_t at = name.size(); at-- > 0;) {
        depth += static_cast<int>(name[at] == '>') - static_cast<int>(name[at] == '<');
        if (depth == 0 && name[at] == '.') return name.substr(at + 1);
    }
    return name;
}

}  // namespace

bool isLibraryTensor(const Type* type) {
    if (type == nullptr || !isTensorView(type->known) || !type->tensorElement->is(TypeKind::Scalar)) return false;
    if (type->is(KnownType::DiffTensorView) && !type->fields.back().type->is(KnownType::AtomicGradient)) return false;
    const ScalarKind kind = type->tensorElement->scalar;
    return isFloat(kind) || kind == ScalarKind::Int32 || kind == ScalarKind::UInt32;
}

bool isCalledByName(const Function* function) { return function->has(Mark::CalledByName); }

SlangDialect::SlangDialect(Module& module, Diagnostics& diagnostics) : HlslDialect(module, diagnostics, "Slang") {
    // Whatever the module was lowered for, Slang spells its operations as HLSL does.
    module.target = Target::Hlsl;
    // The source's names are valid Slang, so only what the view itself says is kept from them, and not HLSL's words.
    output.names = NameScope();
    output.names.reserve(spelledNames(Target::Hlsl));
    output.names.reserve(
        "if else for while do switch case default break continue return struct const static void bool int uint half "
        "float double true false this This in out inout let var func is as each expand no_diff none get set property "
        "extension import module operator vector matrix select and or diffPair bit_cast fmod printf nullptr "
        "IDifferentiable DifferentialPair Differential");
    for (const Function* function : reachableFunctions(module.roots)) {
        findPairs(function->result);
        for (const Inst* parameter : function->parameters) findPairs(parameter->type);
        for (const Inst* inst : allInsts(function->body)) findPairs(inst->type);
    }
}

void SlangDialect::reserveWordsOf(std::string_view text) {
    std::string words(text);
    std::replace_if(words.begin(), words.end(), [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
    output.names.reserve(words);
}

void SlangDialect::findPairs(const Type* type) {
    if (type == nullptr || !visited_.insert(type).second) return;
    if (type->isPair && hasSynthesizedDifferential(type)) markDifferentiable(type);
    findPairs(type->element);
    for (const Field& field : type->fields) findPairs(field.type);
}

void SlangDialect::markDifferentiable(const Type* type) {
    type = layout::innermostElement(type);
    if (type->isPair) return markDifferentiable(type->fields[0].type);
    if (!type->is(TypeKind::Struct) || !differentiable_.insert(type).second) return;
    if (type->differential != type) primals_[type->differential] = type;
    for (const Field& field : type->fields) {
        if (field.derivative >= 0) markDifferentiable(field.type);
    }
}

bool SlangDialect::isRealPair(const Type* type) const { return type->isPair && hasSynthesizedDifferential(type); }

bool SlangDialect::exists(const Type* type) const {
    return type->is(KnownType::AtomicGradient) || isLibraryTensor(type);
}

std::string SlangDialect::declareDifferentiable(const Type* type) {
    if (output.hasName(type)) return output.nameOf(type, {});
    const std::string name = output.nameOf(type, type->name.text());
    MappedText text;
    text.addLine(fmt::format("struct {} : IDifferentiable {{", name), type->range);
    for (size_t index = 0; index < type->fields.size(); ++index) {
        const Field& field = type->fields[index];
        const Type* element = layout::innermostElement(field.type);
        const bool needsMark = field.derivative < 0 && (element->hasFloats() || element->is(TypeKind::Struct));
        text.addLine((needsMark ? "no_diff " : "") + fieldDeclaration(field, fieldName(type, index)), field.range, 1);
    }
    text.addLine("};", type->range);
    output.declare(text);
    return name;
}

std::string SlangDialect::typeName(const Type* type) {
    if (isRealPair(type)) {
        return fmt::format("Differential{}Pair<{}>", type->isDifferentiablePointer ? "Ptr" : "",
                           typeName(type->fields[0].type));
    }
    if (type->is(TypeKind::Struct) && exists(type)) return type->name.str();
    if (const auto found = primals_.find(type); found != primals_.end())
        return typeName(found->second) + ".Differential";
    if (differentiable_.contains(type)) return declareDifferentiable(type);
    if (type->is(TypeKind::Pointer)) return typeName(type->element) + "*";
    if (type->is(TypeKind::Array)) return fmt::format("{}[{}]", typeName(type->element), arrayLength(type));
    if (type->is(OpaqueKind::Atomic) || type->is(OpaqueKind::ParameterBlock))
        return fmt::format("{}<{}>", opaqueName(type->opaque), typeName(type->element));
    if (type->is(OpaqueKind::CoopVec))
        return fmt::format("CoopVec<{}, {}>", typeName(type->element), type->arguments.at(0));
    if (type->is(TypeKind::Matrix) && std::max(type->count, type->columns) > 4)
        return fmt::format("matrix<{}, {}, {}>", scalarName(type->scalar), type->count, type->columns);
    const bool isLong = type->is(TypeKind::Vector) && type->count > 4;
    return type->isNumeric() && !isLong ? toString(type) : HlslDialect::typeName(type);
}

std::string SlangDialect::fieldName(const Type* type, size_t index) {
    const Field& field = type->fields[index];
    // A name from the source is valid here, though HLSL may reserve it.
    const auto hasSameName = [&](const Field& other) { return other.name == field.name; };
    const bool isWritten = field.range.valid() && field.range != type->range && !type->is(KnownType::Context) &&
                           std::count_if(type->fields.begin(), type->fields.end(), hasSameName) == 1 &&
                           field.name != "this" && field.type->name != field.name;
    return exists(type) || isWritten ? field.name.str() : HlslDialect::fieldName(type, index);
}

void SlangDialect::declareGlobal(const Inst* global) {
    if (global->type->space != AddressSpace::Uniform) return HlslDialect::declareGlobal(global);
    const std::string declaration = declarator(global->type->element, nameOf(global));
    if (global->operandCount() > 0) {
        return output.declare(fmt::format("[SpecializationConstant] const {} = {};", declaration, operand(global, 0)),
                              output.range);
    }
    output.declare(fmt::format("{}{};", global->type->element->is(TypeKind::Opaque) ? "" : "uniform ", declaration),
                   output.range);
}

std::string SlangDialect::local(const Type* type, const std::string& name, const std::string& initial, bool isMutable) {
    // The call says the type.
    if (initial.starts_with("diffPair(") && type->fields.size() == 2 && type->fields[0].type->isNumeric())
        return fmt::format("var {} = {}", name, initial);
    return HlslDialect::local(type, name, initial, isMutable);
}

std::vector<std::string> SlangDialect::prologue(const Function*) {
    nameLocals(locals, valueNames);
    return {};
}

Demands SlangDialect::demandsOf(const Inst* inst) {
    Demands demands = HlslDialect::demandsOf(inst);
    demands.needsName &= inst->type->is(TypeKind::Array);
    demands.declaresItself &= !isOnAtomic(inst);
    return demands;
}

Text SlangDialect::literal(Scalar value) {
    const Text text = HlslDialect::literal(value);
    return value.kind == ScalarKind::Float && text.text.ends_with('f')
               ? Text(text.text.substr(0, text.text.size() - 1), text.precedence)
               : text;
}

Text SlangDialect::zero(const Type* type) {
    if (type->is(TypeKind::Pointer)) return {"nullptr"};
    if (type->isNumeric() || type->is(OpaqueKind::CoopVec)) return typeName(type) + "(0)";
    if (!holdsRealPair(type)) return {"{}"};
    // Braces cannot make a pair.
    std::vector<std::string> zeros;
    for (size_t index = 0; index < type->partCount(); ++index)
        zeros.push_back(value(output.module.zero(type->part(index))).text);
    if (type->is(TypeKind::Array)) return fmt::format("{{{}}}", join(zeros));
    if (type->isPair && type->fields[0].type->isNumeric()) return fmt::format("diffPair({})", zeros[0]);
    return fmt::format("{}({})", typeName(type), join(zeros));
}

bool SlangDialect::holdsRealPair(const Type* type) const {
    type = layout::innermostElement(type);
    if (isRealPair(type)) return true;
    return !exists(type) &&
           std::ranges::any_of(type->fields, [&](const Field& field) { return holdsRealPair(field.type); });
}

Text SlangDialect::place(const Inst* address) {
    const Text text = HlslDialect::place(address);
    return address->op == Op::ElementAddress && isColumn(address->operand(0)->type->element) ? Text(text.text + ".x")
                                                                                             : text;
}

Text SlangDialect::value(const Inst* inst) {
    return isConstant(inst) && inst->op == Op::Construct && inst->type->is(TypeKind::Struct) ? operation(inst)
                                                                                             : HlslDialect::value(inst);
}

std::string SlangDialect::argument(const Inst* call, size_t index) {
    const Inst* given = call->operand(index);
    return call->callee->parameters[index]->direction == Direction::In ? value(given).text : reference(given);
}

/// Declares a static function that calls the method, and returns its name.
std::string SlangDialect::wrapperOf(const Function* method, bool isForward) {
    const std::string_view member = memberName(method->name.text());
    const std::string_view name = member.substr(0, member.find('<'));
    if (output.hasName(method)) return fmt::format("{}.{}", output.nameOf(method, {}), name);
    const auto marked = [&](const Type* type, bool isDifferentiable) {
        return (!isDifferentiable && output.module.differentialOf(type) != nullptr ? "no_diff " : "") + typeName(type);
    };
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    for (const Inst* parameter : method->parameters) {
        const bool isIn = parameter->direction == Direction::In;
        const char* direction = isIn ? "" : parameter->direction == Direction::Out ? "out " : "inout ";
        if (!parameters.empty()) arguments.push_back(parameter->name.str());
        parameters.push_back(
            fmt::format("{}{} {}", direction,
                        marked(isIn ? parameter->type : parameter->type->element, parameter->isDifferentiable),
                        arguments.empty() ? "object" : arguments.back()));
    }
    const std::string owner = output.nameOf(method, "Call");
    MappedText text;
    text.addLine(fmt::format("struct {} {{", owner), {});
    text.addLine(isForward ? "[ForwardDifferentiable]" : "[Differentiable]", {}, 1);
    text.addLine(fmt::format("static {} {}({}) {{ {}object.{}({}); }}",
                             marked(method->result, method->isResultDifferentiable), name, join(parameters),
                             method->result->is(TypeKind::Void) ? "" : "return ", member, join(arguments)),
                 {}, 1);
    text.addLine("};", {});
    output.declare(text);
    return fmt::format("{}.{}", owner, name);
}

/// As `f`, `Type.method` or `bwd_diff(Type.method)`.
Text SlangDialect::callByName(const Inst* call) {
    const Function* callee = call->callee;
    const Function* derivative = callee->standsFor;
    const Function* named = derivative != nullptr ? derivative->primal : callee;
    const std::string_view name = named->name.text();
    const bool isForward = derivative != nullptr && derivative->derivation == Derivation::Forward;
    std::vector<std::string> arguments;
    for (size_t index = 0; index < call->operandCount(); ++index) arguments.push_back(argument(call, index));

    std::string function(name);
    const Inst* self = !arguments.empty() && callee->parameters[0]->name == "this" ? call->operand(0) : nullptr;
    // slangc crashes on `bwd_diff(object.method)`, so in a rule the object is an argument. It finds no such method of a
    // library's tensor, whose calls a view keeps.
    if (const auto method = wrapped.find(callee); method != wrapped.end()) {
        function = wrapperOf(method->second, isForward);
    } else if (self != nullptr && (derivative == nullptr || isLibraryTensor(named->tensor))) {
        function = fmt::format("{}.{}", (isPlace(self) ? place(self) : value(self)).primary(), memberName(name));
        arguments.erase(arguments.begin());
    }
    if (derivative != nullptr) function = fmt::format("{}({})", isForward ? "fwd_diff" : "bwd_diff", function);
    return fmt::format("{}({})", function, join(arguments));
}

Text SlangDialect::floatAtomic(const Inst* inst) {
    const Inst* address = inst->operand(0);
    const std::string result = nameOf(inst);
    const std::string amount = inst->op == Op::AtomicAdd ? operand(inst, 1) : "-" + value(inst->operand(1)).primary();
    const std::string start = address->op == Op::ByteAddress
                                  ? fmt::format("{}.InterlockedAddF{}({}", value(address->operand(0)).primary(),
                                                bitWidth(inst->type->scalar), operand(address, 1))
                                  : "InterlockedAdd(" + place(address).text;
    if (!locals.temporaries->isUsed(inst) && inst->type->scalar == ScalarKind::Float)
        return fmt::format("{}, {})", start, amount);
    return fmt::format("{};\n{}, {}, {})", declarator(inst->type, result), start, amount, result);
}

Text SlangDialect::operation(const Inst* inst) {
    static constexpr OpTable<isAtomic> methods{
        {Op::AtomicLoad, ".load"},         {Op::AtomicStore, ".store"},
        {Op::AtomicExchange, ".exchange"}, {Op::AtomicCompareExchange, ".compareExchange"},
        {Op::AtomicAdd, ".add"},           {Op::AtomicSubtract, ".sub"},
        {Op::AtomicMin, ".min"},           {Op::AtomicMax, ".max"},
        {Op::AtomicAnd, ".and"},           {Op::AtomicOr, ".or"},
        {Op::AtomicXor, ".xor"},
    };
    if (isOnAtomic(inst)) return spell(methods[inst->op], inst);
    if ((inst->op == Op::AtomicAdd || inst->op == Op::AtomicSubtract) && inst->type->hasFloats())
        return floatAtomic(inst);
    if (inst->op == Op::Call && isCalledByName(inst->callee)) return callByName(inst);
    if (inst->op == Op::Construct && inst->type->is(TypeKind::Struct)) {
        const bool isInferred = isRealPair(inst->type) && !inst->type->isDifferentiablePointer;
        return fmt::format("{}({})", isInferred ? "diffPair" : typeName(inst->type), join(values(inst->operands())));
    }
    if (inst->op == Op::Element && isColumn(inst->operand(0)->type)) return HlslDialect::operation(inst).text + ".x";
    if (inst->op == Op::Splat && inst->type->isNumeric()) return spell("$TR($0)", inst);
    if (inst->op == Op::Convert && inst->type->is(TypeKind::Pointer)) return spell("($TR)$0", inst);
    return inst->op == Op::BitCast ? spell("bit_cast<$TR>($0)", inst) : HlslDialect::operation(inst);
}

bool prepareForSlang(SlangDialect& dialect, Diagnostics& diagnostics) {
    Module& module = dialect.output.module;
    const IsRealPair isRealPair = [&](const Type* type) { return dialect.isRealPair(type); };
    const auto forEachPrinted = [&](const auto& visit) {
        for (Function* function : reachableFunctions(module.roots)) {
            if (function->body != nullptr && !isCalledByName(function)) visit(function);
        }
    };
    forEachPrinted([&](Function* function) {
        if (!function->body->empty()) gatherGradientsInLocals(module, function, isRealPair);
        writeWholePairs(module, function, isRealPair);
    });
    if (!runPasses(withTextSteps({}), {module, {}, diagnostics})) return false;
    opt::Effects effects;
    forEachPrinted([&](Function* function) {
        dialect.arrange(function);
        polish(module, function);
        opt::removeDeadCode(function, effects);
    });
    return true;
}

void tidyComments(std::string& text) {
    for (size_t at = text.find("    // "); at != std::string::npos; at = text.find("    // ", at + 1)) {
        const size_t end = text.find('\n', at);
        if (text.compare(end - 2, 2, ".;") == 0) text.erase(end - 1, 1);
    }
}

}  // namespace slanglens::emit
