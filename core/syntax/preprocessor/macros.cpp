#include "syntax/preprocessor/macros.h"

#include <algorithm>
#include <utility>

#include "base/diagnostics/syntax.h"
#include "syntax/host_macros.h"
#include "syntax/lexer.h"
#include "syntax/limits.h"

namespace slanglens::syntax {
namespace {

int parameterIndex(const Macro& macro, const Token& token) {
    const auto found = std::find(macro.parameters.begin(), macro.parameters.end(), token.text);
    return found != macro.parameters.end() ? static_cast<int>(found - macro.parameters.begin()) : Macro::notAParameter;
}

bool isSameDefinition(const Macro& left, const Macro& right) {
    const auto isSamePiece = [](const Macro::Piece& a, const Macro::Piece& b) {
        return a.token.text == b.token.text && a.isStringized == b.isStringized && a.pastesLeft == b.pastesLeft;
    };
    return left.kind == right.kind && left.parameters == right.parameters &&
           std::equal(left.pieces.begin(), left.pieces.end(), right.pieces.begin(), right.pieces.end(), isSamePiece);
}

}  // namespace

MacroTable::MacroTable(PreprocessorContext& context, MacroHistory& history) : context_(context), history_(history) {
    history_.host = context.options.host;
    defineFromText("__LINE__", "");
    history_.macros.back().kind = Macro::Kind::Line;
    defineFromText("__FILE__", "");
    history_.macros.back().kind = Macro::Kind::File;
    defineFromText("__SLANG__", "1");
    defineFromText("__SLANG_COMPILER__", "1");
    defineFromText("__HLSL__", "0");
    defineFromText("__HLSL_VERSION", "2018");
    for (const std::string_view option : context.options.macros) {
        const size_t equals = option.find('=');
        defineFromText(option.substr(0, equals), equals == std::string_view::npos ? "" : option.substr(equals + 1));
    }
}

MacroTable::MacroTable(PreprocessorContext& context, MacroHistory& history, size_t token)
    : context_(context), history_(history), isResumed_(true) {
    inForce_.reserve(history.macros.size());
    for (const MacroHistory::Change& change : history.changes) {
        if (change.tokenCount > token) break;
        inForce_[change.name] = change.macro;
        if (change.macro != nullptr) change.macro->isExpanding = change.macro->wasExpanded = false;
    }
}

void MacroTable::change(Name name, Macro* macro) {
    inForce_[name] = macro;
    history_.changes.push_back({context_.result.tokens.size(), name, macro});
}

void MacroTable::defineFromText(std::string_view name, std::string_view value) {
    const std::string text = std::string(name) + " " + std::string(value);
    Lexer lexer(FileId::None, text);
    std::vector<Token> line;
    do {
        line.push_back(lexer.nextInLine());
    } while (line.back().kind != TokenKind::EndOfLine);
    if (line.front().kind != TokenKind::Identifier) return;
    if (find(line.front().text) != nullptr) change(line.front().text, nullptr);
    std::vector<MacroDefinition>& recorded = context_.result.record.macros;
    const size_t count = recorded.size();
    define(line);
    if (recorded.size() > count) recorded.back().value = value;
}

const HostMacro* MacroTable::findOfHost(Name name) const {
    const HostMacro* macro = history_.host != nullptr ? history_.host->find(name) : nullptr;
    return macro != nullptr && !inForce_.contains(name) ? macro : nullptr;
}

Macro* MacroTable::supply(const Token& name, const HostMacro& macro) {
    if (isResumed_) {
        context_.isStopped = true;
        return nullptr;
    }
    PreprocessorRecord& record = context_.result.record;
    const size_t count = record.macros.size();
    defineFromText(name.text.text(), macro.value.value_or(""));
    if (record.macros.size() > count) record.macros.back().host = &macro;
    record.hostUses.push_back({HostUse::Kind::Value, name.text, &macro, name.range, {}});
    Macro* supplied = find(name.text);
    if (supplied != nullptr) supplied->varies = macro.varies;
    return supplied;
}

Macro* MacroTable::supplyInCode(const Token& name) {
    const HostMacro* macro = findOfHost(name.text);
    if (macro == nullptr || !macro->value) return nullptr;
    // A word in lower case is more likely one of the shader's own, which the host has for another reason.
    const bool isCapitals = std::ranges::none_of(name.text.text(), [](char c) { return c >= 'a' && c <= 'z'; });
    return macro->isCertain || (isCapitals && !macro->isAlsoDeclared && !macro->value->empty()) ? supply(name, *macro)
                                                                                                : nullptr;
}

bool MacroTable::readParameters(Macro& macro, Tokens& line) {
    size_t at = 1;
    while (line[at].kind != TokenKind::RightParen) {
        if (!macro.parameters.empty() && line[at++].kind != TokenKind::Comma) {
            context_.report(line[at - 1], diag::expectedInMacroParameters, "',' or ')'");
            return false;
        }
        const Token& name = line[at];
        if (name.kind != TokenKind::Identifier && name.kind != TokenKind::Ellipsis) {
            context_.report(name, diag::expectedInMacroParameters, "a name");
            return false;
        }
        if (macro.parameters.size() == maxMacroParameters) {
            context_.stop(name, "the number of a macro's parameters", maxMacroParameters);
            return false;
        }
        if (macro.isVariadic) context_.report(name, diag::variadicNotLast);
        if (parameterIndex(macro, name) != Macro::notAParameter) {
            context_.report(name, diag::duplicateMacroParameter, name.text);
        }
        if (name.kind == TokenKind::Identifier) ++at;
        macro.parameters.push_back(name.kind == TokenKind::Identifier ? name.text : Name("__VA_ARGS__"));
        macro.isVariadic = line[at].kind == TokenKind::Ellipsis;
        if (macro.isVariadic) ++at;
    }
    line = line.subspan(at + 1);
    return true;
}

void MacroTable::readReplacement(Macro& macro, Tokens line) {
    macro.pieces.reserve(line.size());
    bool pastesLeft = false;
    for (size_t at = 0; line[at].kind != TokenKind::EndOfLine; ++at) {
        const Token& token = line[at];
        if (token.kind == TokenKind::PoundPound) {
            pastesLeft = at != 0 && line[at + 1].kind != TokenKind::EndOfLine;
            if (pastesLeft && !macro.pieces.empty()) continue;
            context_.report(token, at == 0 ? diag::pasteAtStart : diag::pasteAtEnd);
        }
        Macro::Piece piece{token, parameterIndex(macro, token), false, pastesLeft};
        pastesLeft = false;
        if (token.kind == TokenKind::Pound) {
            piece.parameter = parameterIndex(macro, line[at + 1]);
            if (piece.parameter == Macro::notAParameter) {
                context_.report(token, diag::stringizeNeedsParameter);
                continue;
            }
            piece.isStringized = true;
            ++at;
        }
        piece.pastesLeft = piece.pastesLeft && !macro.pieces.empty();
        macro.pieces.push_back(piece);
    }
}

void MacroTable::define(Tokens line) {
    const Token& name = line.front();
    const FileRange whole{name.range.file, name.range.begin, line[line.size() - 2].range.end};
    Macro macro;
    macro.nameRange = name.range;
    line = line.subspan(1);
    if (line[0].kind == TokenKind::LeftParen && !line[0].hasSpaceBefore) {
        macro.kind = Macro::Kind::Function;
        if (!readParameters(macro, line)) return;
    }
    readReplacement(macro, line);

    if (const Macro* old = find(name.text)) {
        if (old->kind == Macro::Kind::Line || old->kind == Macro::Kind::File) {
            context_.report(name, diag::builtinMacroRedefined, name.text);
        } else if (!isSameDefinition(*old, macro)) {
            Diagnostic& diagnostic = context_.report(name, diag::macroRedefined, name.text);
            if (old->nameRange.valid()) diagnostic.note(context_.at(old->nameRange), "the earlier definition");
        }
    }
    macro.index = static_cast<uint32_t>(history_.macros.size());
    if (context_.options.recordsMacros) {
        context_.result.record.macros.push_back(
            {name.text, name.range, whole, {}, macro.kind == Macro::Kind::Function, macro.parameters});
    }
    change(name.text, &history_.macros.emplace_back(std::move(macro)));
}

void MacroTable::undefine(const Token& name) {
    if (use(name) == nullptr) context_.report(name, diag::macroNotDefined, name.text);
    change(name.text, nullptr);
}

Macro* MacroTable::use(const Token& name) {
    Macro* macro = find(name.text);
    if (macro != nullptr) recordUse(name, *macro);
    return macro;
}

void MacroTable::noteExpansion(Macro& macro) {
    if (std::exchange(macro.wasExpanded, true) || !context_.options.recordsMacros) return;
    bool usesOthers = false;
    for (const Macro::Piece& piece : macro.pieces) {
        const Macro* other = piece.parameter == Macro::notAParameter ? find(piece.token.text) : nullptr;
        usesOthers = usesOthers || other != nullptr;
        // The history's ranges do not follow edits.
        if (other != nullptr && !isResumed_) recordUse(piece.token, *other);
    }
    if (usesOthers) nesting_.push_back(macro.index);
}

void MacroTable::recordUse(const Token& name, const Macro& macro) {
    if (context_.options.recordsMacros && !name.isFromMacro && name.range.valid()) {
        context_.result.record.uses.push_back({name.range, macro.index});
    }
}

}  // namespace slanglens::syntax
