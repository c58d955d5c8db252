#include "lower/body/assembly.h"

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

}  // namespace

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
    if (frame.context.request.target == Target::Interpreter)
        return coerce(frame.out, translateAssembly(frame.out, pieces, operands), type);
    ir::Inst* inst = frame.out.emit(ir::Op::SpirvAsm, type, operands);
    inst->assembly = frame.module.arena().copy(pieces);
    return type->is(ir::TypeKind::Void) ? nullptr : inst;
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
    inst->assembly = frame.module.arena().copy(types);
    // The text may need its operands as they are written at the call: a constant, or a global itself.
    if (frame.function->annotation("ForceInline") == nullptr)
        frame.function->annotations.push_back({Name("ForceInline"), {}});
    return type->is(ir::TypeKind::Void) ? nullptr : inst;
}

}  // namespace slanglens::lower
