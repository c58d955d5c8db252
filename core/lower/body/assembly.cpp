#include "lower/body/assembly.h"

#include <array>

#include "base/target_info.h"
#include "lower/annotations.h"
#include "lower/body/expressions.h"
#include "lower/body/plain_assembly.h"
#include "lower/coerce.h"

namespace slanglens::lower {
namespace {

using Written = syntax::AsmOperand::Kind;
using Piece = ir::AsmPiece::Kind;

Piece pieceOf(Written kind) {
    switch (kind) {
    case Written::Word: return Piece::Word;
    case Written::Id: return Piece::Id;
    case Written::Integer:
    case Written::Immediate: return Piece::Integer;
    case Written::String: return Piece::String;
    case Written::Value:
    case Written::Address: return Piece::Operand;
    case Written::Type: return Piece::Type;
    case Written::Equals: return Piece::Equals;
    case Written::Colon: return Piece::Colon;
    case Written::Bar: return Piece::Bar;
    case Written::LeftParen: return Piece::LeftParen;
    case Written::RightParen: return Piece::RightParen;
    case Written::Semicolon: break;
    }
    return Piece::Semicolon;
}

void addOperand(Frame& frame, Written kind, const sema::Expr* operand, std::vector<ir::AsmPiece>& pieces,
                Values& operands) {
    if (kind == Written::Type) {
        pieces.push_back({.kind = Piece::Type, .type = frame.typeOf(operand->type)});
        return;
    }
    const Place* place = lowerPlace(frame, operand);
    const bool isPack = frame.close(operand->type)->kind == sema::TermKind::Pack;
    for (size_t index = 0; index < (isPack ? place->type->partCount() : 1); ++index) {
        const Place* part = isPack ? partPlace(frame, place, index) : place;
        ir::Inst* value = kind == Written::Address ? addressOf(frame, part) : load(frame, part);
        if (value == nullptr) value = frame.out.variableWith(load(frame, part));
        if (kind != Written::Immediate) {
            pieces.push_back({.kind = Piece::Operand, .value = std::ssize(operands)});
            operands.push_back(value);
        } else if (value->op == ir::Op::Constant) {
            pieces.push_back({.kind = Piece::Integer, .value = value->value.integer()});
        } else {
            frame.context.fail(diag::notConstantHere, "this operand");
        }
    }
}

ir::Inst* emitAssembly(Frame& frame, const ir::Type* type, const std::vector<ir::AsmPiece>& pieces,
                       const Values& operands) {
    ir::Inst* inst = frame.out.emit(ir::Op::SpirvAsm, type, operands);
    inst->assembly = frame.module.arena().copy(pieces);
    return type->is(ir::TypeKind::Void) ? nullptr : inst;
}

/// The attribute's arguments are the opcode's number, and the name of an extended instruction set if it is in one.
ir::Inst* spirvInstruction(Frame& frame, std::span<const sema::AttributeArgument> arguments) {
    const ir::Type* type = frame.shape->result;
    const bool isExtended = arguments.size() > 1 && !arguments[1].text.empty();
    const ir::AsmPiece set{Piece::Id, Name("set")};
    std::vector<ir::AsmPiece> pieces;
    if (isExtended) {
        pieces = {set,
                  {Piece::Equals},
                  {Piece::Word, Name("OpExtInstImport")},
                  {Piece::String, arguments[1].text},
                  {Piece::Semicolon}};
    }
    if (isExtended || !type->is(ir::TypeKind::Void)) {
        pieces.insert(
            pieces.end(),
            {{Piece::Word, Name("result")}, {Piece::Colon}, {.kind = Piece::Type, .type = type}, {Piece::Equals}});
    }
    if (isExtended) pieces.insert(pieces.end(), {{Piece::Word, Name("OpExtInst")}, set});
    pieces.push_back(
        {.kind = Piece::Integer, .value = lowerArgument(frame.context, arguments[0], frame.arguments).value.integer()});
    for (int64_t index = 0; index < std::ssize(frame.parameters); ++index)
        pieces.push_back({.kind = Piece::Operand, .value = index});
    pieces.push_back({Piece::Semicolon});
    return emitAssembly(frame, type, pieces, frame.parameters);
}

/// These are the names of slangc's own instructions, which some projects use to declare operators as functions.
ir::Inst* namedOperation(Frame& frame, const syntax::Attribute& attribute) {
    static constexpr std::array<std::pair<std::string_view, BinaryOp>, 13> operations{
        {{"add", BinaryOp::Add},
         {"sub", BinaryOp::Subtract},
         {"mul", BinaryOp::Multiply},
         {"div", BinaryOp::Divide},
         {"and", BinaryOp::BitAnd},
         {"or", BinaryOp::BitOr},
         {"xor", BinaryOp::BitXor},
         {"cmpEQ", BinaryOp::Equal},
         {"cmpNE", BinaryOp::NotEqual},
         {"cmpLT", BinaryOp::Less},
         {"cmpLE", BinaryOp::LessEqual},
         {"cmpGT", BinaryOp::Greater},
         {"cmpGE", BinaryOp::GreaterEqual}}};
    const Name name = attribute.arguments.empty() ? frame.decl->name : attribute.arguments[0]->name;
    const Values& operands = frame.parameters;
    const bool fits = operands.size() == 2 && operands[0]->type->isNumeric() && operands[0]->type == operands[1]->type;
    for (const auto& [written, op] : operations) {
        if (fits && name == written) return frame.out.compute(op, operands[0], operands[1]);
    }
    frame.context.fail(diag::unsupported, "this '__intrinsic_op'");
}

/// Gives it the opcode that the library's function states, by which passes know it.
const sema::CheckedAttribute* operationAttribute(const Frame& frame) {
    return frame.isLibrary ? sema::checkedAttribute(frame.decl, AttributeKind::Operation) : nullptr;
}

void nameTemplate(Frame& frame, ir::Inst* inst) {
    const sema::CheckedAttribute* stated = operationAttribute(frame);
    if (stated == nullptr) return;
    const std::optional<ir::Op> op = statedOperation(frame);
    if (!op || !hasTemplate(*op)) frame.context.broken("no template is named " + stated->arguments[0].text.str());
    inst->op = *op;
    if (stated->arguments.size() > 1)
        inst->immediate = lowerArgument(frame.context, stated->arguments[1], frame.arguments).value.integer();
}

}  // namespace

std::optional<ir::Op> statedOperation(const Frame& frame) {
    const sema::CheckedAttribute* stated = operationAttribute(frame);
    return stated != nullptr ? ir::findOp(stated->arguments[0].text.text()) : std::nullopt;
}

std::optional<ir::Inst*> lowerByAttribute(Frame& frame) {
    if (const auto text = targetSpelling(frame.context, frame.decl)) return lowerTargetCode(frame, *text, {});
    if (const syntax::Attribute* named = frame.decl->attribute(AttributeKind::IntrinsicOp))
        return namedOperation(frame, *named);
    const sema::CheckedAttribute* instruction = sema::checkedAttribute(frame.decl, AttributeKind::SpirvInstruction);
    if (instruction == nullptr || !infoOf(frame.context.request.target).has(TargetInfo::isSpirv)) return std::nullopt;
    return spirvInstruction(frame, instruction->arguments);
}

ir::Inst* lowerSpirvAsm(Frame& frame, const sema::Expr* expr) {
    std::vector<ir::AsmPiece> pieces;
    Values operands;
    size_t next = 0;
    for (const syntax::AsmOperand& written : expr->syntax->asmOperands) {
        if (written.expr != nullptr) {
            addOperand(frame, written.kind, expr->operands[next++], pieces, operands);
        } else {
            pieces.push_back({pieceOf(written.kind), written.name, written.value});
        }
    }
    frame.at(expr->range);
    const ir::Type* type = frame.typeOf(expr->type);
    if (infoOf(frame.context.request.target).isInterpreted())
        return coerce(frame.out, translateAssembly(frame.out, pieces, operands), type);
    return emitAssembly(frame, type, pieces, operands);
}

ir::Inst* lowerLaunch(Frame& frame, const sema::Expr* expr) {
    const Target target = frame.context.request.target;
    if (!infoOf(target).has(TargetInfo::hasKernels)) {
        frame.context.reportIfReached(frame.out, diag::missingOnTarget, "__dispatch_kernel", describeTarget(target));
        return nullptr;
    }
    const Values sizes{lowerValue(frame, expr->operands[1]), lowerValue(frame, expr->operands[2])};
    frame.at(expr->range);
    frame.out.emit(ir::Op::TargetCode, frame.module.voidType(), sizes)->name = Name("setLaunch($0, $1)");
    return lowerValue(frame, expr->operands[0]);
}

ir::Inst* lowerTargetCode(Frame& frame, Name text, sema::Exprs arguments) {
    Values operands;
    std::vector<ir::AsmPiece> types;
    if (arguments.empty()) operands = frame.parameters;
    for (const sema::Expr* argument : arguments) {
        const Place* place = lowerPlace(frame, argument);
        const bool isVariable = place->kind == Place::Kind::Address && place->inst->op == ir::Op::Parameter;
        operands.push_back(isVariable ? place->inst : load(frame, place));
    }
    for (const sema::Decl* parameter : sema::genericParameters(frame.decl)) {
        if (parameter->kind != sema::DeclKind::TypeParameter) continue;
        types.push_back({.kind = Piece::Type, .type = frame.context.types.lower(frame.arguments[parameter->index])});
    }
    const bool isRef = isRefAccessor(frame.decl);
    const ir::Type* type =
        isRef ? frame.module.pointerType(frame.shape->result, ir::AddressSpace::Storage) : frame.shape->result;
    ir::Inst* inst = frame.out.emit(ir::Op::TargetCode, type, operands);
    inst->name = text;
    nameTemplate(frame, inst);
    inst->assembly = frame.module.arena().copy(types);
    // The text may need its operands as they are written at the call: a constant, or a global itself.
    if (!frame.function->has(AttributeKind::ForceInline))
        frame.function->annotations.push_back({AttributeKind::ForceInline, {}});
    return type->is(ir::TypeKind::Void) ? nullptr : inst;
}

}  // namespace slanglens::lower
