#include "emit/spirv/debug_information.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "layout/program_layout.h"

#define DEBUG_INFO(name) NonSemanticShaderDebugInfo100##name

namespace slanglens::emit::spirv {
namespace {

using ir::Inst;
using ir::Type;
using ir::TypeKind;

constexpr uint32_t formatVersion = 100;
constexpr uint32_t dwarfVersion = 5;
constexpr uint32_t slangLanguage = 11;
/// In bytes. An instruction has fewer than 65,536 words.
constexpr size_t longestString = 200000;

/// Whether a variable of it has a value to show.
bool isShown(const Type* type) { return type->isNumeric() || type->is(TypeKind::Array) || type->is(TypeKind::Struct); }

uint32_t encodingOf(ScalarKind kind) {
    if (kind == ScalarKind::Bool) return DEBUG_INFO(Boolean);
    if (isFloat(kind)) return DEBUG_INFO(Float);
    return isSignedInteger(kind) ? DEBUG_INFO(Signed) : DEBUG_INFO(Unsigned);
}

uint64_t bitsIn(const Type* type) {
    if (type->is(TypeKind::Scalar)) return type->scalar == ScalarKind::Bool ? 32 : bitWidth(type->scalar);
    if (!isShown(type)) return 64;
    if (!type->is(TypeKind::Struct)) return type->count == ir::unsized ? 0 : type->count * bitsIn(type->element);
    uint64_t sum = 0;
    for (const ir::Field& field : type->fields) sum += bitsIn(field.type);
    return sum;
}

}  // namespace

DebugInformation::DebugInformation(Context& context, SourceRange main)
    : context_(context),
      instructions_(context.binary.import("NonSemantic.Shader.DebugInfo.100")),
      void_(context.types.of(context.module.voidType())) {
    mainSource_ = sourceOf(main.valid() ? context.options.sources->resolve(main).file : FileId::None);
    unit_ = declare(DEBUG_INFO(DebugCompilationUnit),
                    {number(formatVersion), number(dwarfVersion), mainSource_, number(slangLanguage)});
}

Id DebugInformation::declare(uint32_t instruction, Words operands) {
    operands.insert(operands.begin(), {instructions_, instruction});
    return context_.binary.intern(spv::OpExtInst, operands, void_);
}

void DebugInformation::add(Body& body, uint32_t instruction, Words operands) {
    operands.insert(operands.begin(), {void_, context_.binary.newId(), instructions_, instruction});
    body.code.add(spv::OpExtInst, operands, body.source);
}

Id DebugInformation::sourceOf(FileId file) {
    Binary& binary = context_.binary;
    Id& id = sources_[file];
    if (id != 0) return id;
    if (file == FileId::None) return id = declare(DEBUG_INFO(DebugSource), {binary.string("")});
    const SourceFile& source = context_.options.sources->file(file);
    std::string_view rest = source.text();
    const auto takeString = [&] {
        size_t length = std::min(rest.size(), longestString);
        // Each string must be UTF-8 by itself.
        for (int step = 0; step < 3 && length < rest.size() && (rest[length] & 0xc0) == 0x80; ++step) --length;
        const Id string = binary.string(rest.substr(0, length));
        rest.remove_prefix(length);
        return string;
    };
    id = declare(DEBUG_INFO(DebugSource), {binary.string(source.path()), takeString()});
    while (!rest.empty())
        binary.addGlobal(spv::OpExtInst, {instructions_, DEBUG_INFO(DebugSourceContinued), takeString()}, void_);
    return id;
}

DebugInformation::Position DebugInformation::positionOf(SourceRange range) {
    const SourceManager& sources = *context_.options.sources;
    const FileRange bytes = range.valid() ? sources.resolve(range) : FileRange();
    if (!bytes.valid()) return {mainSource_, number(1), number(1)};
    const LineColumn start = sources.file(bytes.file).lineColumn(bytes.begin);
    return {sourceOf(bytes.file), number(start.line + 1), number(start.column + 1)};
}

Id DebugInformation::typeOf(const Type* type) {
    if (const auto known = types_.find(type); known != types_.end()) return known->second;
    const Id id = makeType(type);
    return types_[type] = id;
}

Id DebugInformation::makeType(const Type* type) {
    switch (type->kind) {
    case TypeKind::Void: return void_;
    case TypeKind::Scalar:
        return declare(DEBUG_INFO(DebugTypeBasic), {text(Name(ir::toString(type))), number(bitsIn(type)),
                                                    number(encodingOf(type->scalar)), number(0)});
    case TypeKind::Vector: return declare(DEBUG_INFO(DebugTypeVector), {typeOf(type->element), number(type->count)});
    case TypeKind::Matrix:
        return declare(DEBUG_INFO(DebugTypeMatrix),
                       {typeOf(type->element), number(type->count), context_.types.constant(Scalar::ofBool(true))});
    case TypeKind::Array:
        return declare(DEBUG_INFO(DebugTypeArray),
                       {typeOf(type->element), number(type->count == ir::unsized ? 0 : type->count)});
    case TypeKind::Pointer:
        if (type->space != ir::AddressSpace::Device) return typeOf(type->element);
        return declare(DEBUG_INFO(DebugTypeBasic),
                       {text(Name(ir::toString(type))), number(64), number(DEBUG_INFO(Unsigned)), number(0)});
    default: return makeStruct(type);
    }
}

/// An opaque type is one with no members.
Id DebugInformation::makeStruct(const Type* type) {
    const Id name = text(Name(ir::toString(type)));
    const Position at = positionOf(type->range);
    Words operands{name,
                   number(DEBUG_INFO(Structure)),
                   at.source,
                   at.line,
                   at.column,
                   unit_,
                   name,
                   number(bitsIn(type)),
                   number(DEBUG_INFO(FlagIsPublic))};
    uint64_t offset = 0;
    for (const ir::Field& field : type->fields) {
        const Position where = positionOf(field.range);
        const uint64_t size = bitsIn(field.type);
        operands.push_back(declare(DEBUG_INFO(DebugTypeMember),
                                   {text(field.name), typeOf(field.type), where.source, where.line, where.column,
                                    number(offset), number(size), number(DEBUG_INFO(FlagIsPublic))}));
        offset += size;
    }
    return declare(DEBUG_INFO(DebugTypeComposite), operands);
}

void DebugInformation::beginFunction(Body& body, const ir::Function* function) {
    scope_ = 0;
    line_.clear();
    if (function->isBuiltin) return;
    described_.clear();
    for (const Inst* inst : ir::instsOfBody(function->body)) {
        if (inst->op == ir::Op::Describe) described_.insert(inst->name);
    }
    Words signature{number(0), typeOf(function->result)};
    for (const Inst* parameter : function->parameters) signature.push_back(typeOf(parameter->type));
    const Position at = positionOf(function->range);
    const Id name = text(function->name);
    // Never shared, since instances of one function may agree in all of these.
    scope_ = context_.binary.addGlobal(
        spv::OpExtInst,
        {instructions_, DEBUG_INFO(DebugFunction), name, declare(DEBUG_INFO(DebugTypeFunction), signature), at.source,
         at.line, at.column, unit_, name, number(DEBUG_INFO(FlagIsDefinition)), at.line},
        void_);
    functions_[function] = scope_;
    addLine(body);
    add(body, DEBUG_INFO(DebugFunctionDefinition), {scope_, context_.functions.at(function)});
    uint32_t argument = 0;
    for (const Inst* parameter : function->parameters) describeLocal(body, parameter, body.id(parameter), ++argument);
}

void DebugInformation::addLine(Body& body) {
    if (scope_ == 0) return;
    if (line_.empty()) add(body, DEBUG_INFO(DebugScope), {scope_});
    const Position at = positionOf(body.source);
    const Words line{at.source, at.line, at.line, at.column, at.column};
    if (line != line_) add(body, DEBUG_INFO(DebugLine), line);
    line_ = line;
}

void DebugInformation::describeLocal(Body& body, const Inst* inst, Id id, uint32_t argument) {
    const bool isAddress = inst->type->is(TypeKind::Pointer) && inst->type->space == ir::AddressSpace::Function &&
                           (inst->op == ir::Op::Variable || inst->op == ir::Op::Parameter);
    const bool namesCode = inst->op == ir::Op::SpirvAsm || hasTemplate(inst->op);
    if (scope_ == 0 || id == 0 || inst->name.empty() || namesCode || !body.isOpen() ||
        !isShown(isAddress ? inst->type->element : inst->type))
        return;
    if (!isAddress && argument == 0 && described_.contains(inst->name)) return;
    const Id local = declareLocal(inst->name, inst->type, inst->range.valid() ? inst->range : body.source, argument);
    addLine(body);
    add(body, isAddress ? DEBUG_INFO(DebugDeclare) : DEBUG_INFO(DebugValue),
        {local, id, declare(DEBUG_INFO(DebugExpression), {})});
}

void DebugInformation::describeValue(Body& body, const Inst* probe) {
    if (scope_ == 0) return;
    const Id local = declareLocal(probe->name, probe->operand(0)->type, probe->range);
    const Id value = body.id(probe->operand(0));
    addLine(body);
    add(body, DEBUG_INFO(DebugValue), {local, value, declare(DEBUG_INFO(DebugExpression), {})});
}

Id DebugInformation::declareLocal(Name name, const Type* type, SourceRange range, uint32_t argument) {
    const Position at = positionOf(range);
    Words operands{text(name), typeOf(type), at.source, at.line, at.column, scope_, number(DEBUG_INFO(FlagIsLocal))};
    if (argument != 0) operands.push_back(number(argument));
    return declare(DEBUG_INFO(DebugLocalVariable), operands);
}

void DebugInformation::describeEntryPoint(const ir::Function* function) {
    if (const auto known = functions_.find(function); known != functions_.end())
        declare(DEBUG_INFO(DebugEntryPoint), {known->second, unit_, text(Name("slanglens")), text(Name(""))});
}

void DebugInformation::describeGlobals() {
    for (const Inst* global : context_.module.globals) {
        if (global->name.empty() || layout::isSpecializationConstant(global)) continue;
        const Position at = positionOf(global->range);
        const Id name = text(global->name);
        declare(DEBUG_INFO(DebugGlobalVariable),
                {name, typeOf(global->type->element), at.source, at.line, at.column, unit_, name,
                 context_.globals.variable(global).id, number(DEBUG_INFO(FlagIsDefinition))});
    }
}

}  // namespace slanglens::emit::spirv
