#include "sema/exprs/assembly.h"

#include <algorithm>

#include "base/diagnostics/expressions.h"
#include "base/diagnostics/statements.h"
#include "base/hash.h"
#include "sema/exprs/expressions.h"
#include "sema/types.h"
#include "spirv_grammar/enumerants.h"
#include "spirv_grammar/grammar.h"

namespace slanglens::sema::exprs {
namespace {

using Piece = syntax::AsmOperand::Kind;
using Pieces = std::span<const syntax::AsmOperand>;
using spirv_grammar::GrammarEntry;

/// It ends in a vendor's capitals, as `OpAbortKHR` does, so it may be newer than the grammar.
bool mayBeNewer(std::string_view word) {
    const auto isCapital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    return word.size() > 2 && isCapital(word.back()) && isCapital(word[word.size() - 2]);
}

/// The form of a block's instructions. The types of their operands are left to the validator.
class FormChecker {
public:
    explicit FormChecker(Context& context) : context_(context) {}

    void check(Pieces pieces) {
        for (size_t first = 0, i = 0; i < pieces.size(); ++i) {
            if (pieces[i].kind != Piece::Semicolon) continue;
            checkInstruction(pieces.subspan(first, i + 1 - first));
            first = i + 1;
        }
        for (const syntax::AsmOperand& piece : pieces) {
            if (piece.kind == Piece::Id && defined_.insert(piece.name).second)
                context_.report(piece.range, diag::undefinedAsmId, piece.name);
            if (piece.kind == Piece::Integer && static_cast<uint64_t>(piece.value) > UINT32_MAX)
                context_.report(piece.range, diag::asmLiteralRange);
        }
    }

private:
    /// `instruction` ends with its `;`.
    void checkInstruction(Pieces instruction) {
        const auto isEquals = [](const syntax::AsmOperand& piece) { return piece.kind == Piece::Equals; };
        const auto equals = std::find_if(instruction.begin(), instruction.end(), isEquals);
        const bool isAssignment = equals != instruction.end();
        const Pieces rest = isAssignment ? Pieces(equals + 1, instruction.end()) : instruction;
        const syntax::AsmOperand& opcode = rest.front();
        define(instruction, isAssignment);
        const bool hasType = instruction.size() > 1 && instruction[1].kind == Piece::Colon;
        if (const auto second = std::find_if(rest.begin(), rest.end(), isEquals); second != rest.end()) {
            context_.report(second->range, diag::malformedAsm, "a ';' before the next one");
        } else if (isAssignment && !hasType && equals > instruction.begin() + 1) {
            context_.report(equals->range, diag::malformedAsm, "a ';' before the next one");
        } else if (hasType && !isAssignment) {
            context_.report(instruction.back().range, diag::malformedAsm, "a type and '='");
        } else if (isAssignment ? opcode.kind == Piece::Semicolon || opcode.kind == Piece::Id
                                : opcode.kind == Piece::Id) {
            context_.report(opcode.range, diag::malformedAsm, "an opcode");
        } else if (opcode.kind == Piece::Word && !opcode.name.text().starts_with("__")) {
            checkOperands(rest, isAssignment, hasType);
        }
    }

    void assign(const syntax::AsmOperand& result) {
        if (result.kind == Piece::Id && !assigned_.insert(result.name).second)
            context_.report(result.range, diag::duplicateAsmId, result.name);
    }

    /// Adds the ids that the instruction may define: SPIR-V puts a result first, or after its type.
    void define(Pieces instruction, bool isAssignment) {
        if (isAssignment) assign(instruction.front());
        size_t resultEnd = isAssignment ? 1 : 3;
        // A type such as `__sampledType(T)` is several pieces.
        if (!isAssignment && instruction.size() > 2 && instruction[2].kind == Piece::LeftParen) resultEnd = 6;
        for (const syntax::AsmOperand& piece : instruction.first(std::min(resultEnd, instruction.size()))) {
            if (piece.kind == Piece::Id) defined_.insert(piece.name);
        }
    }

    /// `call` is the opcode and what follows it.
    void checkOperands(Pieces call, bool isAssignment, bool hasType) {
        const syntax::AsmOperand& opcode = call.front();
        const GrammarEntry* entry = spirv_grammar::findEntry("Op", opcode.name.text());
        if (entry == nullptr) {
            if (!opcode.name.text().starts_with("Op") || !mayBeNewer(opcode.name.text()))
                context_.report(opcode.range, diag::unknownAsmOpcode, opcode.name);
            return;
        }
        const std::vector<std::string_view> kinds = spirv_grammar::splitWords(entry->operands);
        const auto has = [&](std::string_view kind) {
            return std::find(kinds.begin(), kinds.end(), kind) != kinds.end();
        };
        const size_t resultAt = has("IdResultType") ? 2 : 1;
        if (isAssignment && !has("IdResult")) {
            context_.report(opcode.range, diag::asmHasNoResult, opcode.name);
        } else if (hasType && !has("IdResultType")) {
            context_.report(opcode.range, diag::asmHasNoResultType, opcode.name);
        } else if (kinds.empty() && call.size() > 2) {
            context_.report(call[1].range, diag::asmTakesNoOperands, opcode.name);
        } else if (!isAssignment && has("IdResult") && call.size() <= resultAt + 1) {
            context_.report(opcode.range, diag::asmLacksResult, opcode.name);
        } else if (!isAssignment && has("IdResult")) {
            assign(call[resultAt]);
        }
        // The library's blocks also name types and ids with no sigil.
        if (!isInLibrary(context_.site)) {
            for (const syntax::AsmOperand& operand : call.subspan(1)) checkWord(operand);
        }
    }

    void checkWord(const syntax::AsmOperand& operand) {
        const std::string_view word = operand.name.text();
        const bool isSpecial = word.starts_with("__") || word == "result" || word == "builtin" || word == "glsl450" ||
                               word == "debugPrintf";
        if (operand.kind == Piece::Word && !isSpecial && !mayBeNewer(word) &&
            spirv_grammar::findAnyEnumerant(word) == nullptr)
            context_.report(operand.range, diag::unknownAsmWord, word);
    }

    Context& context_;
    HashSet<Name> defined_;
    HashSet<Name> assigned_;
};

}  // namespace

const Expr* checkSpirvAsm(Context& context, const syntax::Expr& expr) {
    FormChecker(context).check(expr.asmOperands);
    std::vector<const Expr*> operands;
    Type result = voidType(context.program);
    Type instructionType = nullptr;
    bool namesResult = false;
    for (size_t i = 0; i <= expr.asmOperands.size(); ++i) {
        if (i == expr.asmOperands.size() || expr.asmOperands[i].kind == Piece::Semicolon) {
            if (namesResult && instructionType != nullptr) result = instructionType;
            if (namesResult && i + 1 < expr.asmOperands.size())
                context.report(expr.asmOperands[i].range, diag::misplacedAsmResult);
            instructionType = nullptr;
            namesResult = false;
            continue;
        }
        const syntax::AsmOperand& piece = expr.asmOperands[i];
        namesResult |= piece.kind == Piece::Word && piece.name == "result";
        if (piece.expr == nullptr) continue;
        if (piece.kind == Piece::Type) {
            operands.push_back(context.make(ExprKind::Zero, checkTypeName(context, piece.expr), piece.range));
            if (instructionType == nullptr) instructionType = operands.back()->type;
            continue;
        }
        operands.push_back(checkValue(context, piece.expr));
        if (piece.kind == Piece::Address) context.markWritten(operands.back());
    }
    return context.make(ExprKind::SpirvAsm, result, expr.range, operands);
}

}  // namespace slanglens::sema::exprs
