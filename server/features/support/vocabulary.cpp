#include "server/features/support/vocabulary.h"

#include <algorithm>

#include "base/letters.h"
#include "base/system_value.h"
#include "base/target.h"
#include "sema/flow/capability_tables.h"
#include "server/features/support/declarations.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using syntax::Word;

constexpr Glossed keywords[] = {
    {"no_diff",
     "Stops derivatives here. On a parameter, a field or a result it takes none; before a call, the call counts as a "
     "constant."},
    {"fwd_diff",
     "`fwd_diff(f)` is the forward derivative of `f`, which takes and returns pairs of a value and its derivative."},
    {"bwd_diff",
     "`bwd_diff(f)` is the backward derivative of `f`, which takes the gradient of the result and writes those of the "
     "inputs."},
    {"groupshared", "One copy is shared by all the threads of a group."},
    {"uniform", "The host supplies the value, which is the same for all threads."},
    {"out", "The function writes the argument, and cannot read what it held."},
    {"inout", "The argument is copied in, and copied back when the function returns."},
    {"extern", "Another module, or the host, supplies the definition when the program is linked."},
    {"export", "Supplies the definition of an `extern` declaration in another module."},
    {"__exported", "Whoever imports this module also sees the imported one."},
    {"__include", "Makes another file, which starts with `implementing`, a part of this module."},
    {"implementing", "This file is a part of the named module, whose primary file has an `__include` for it."},
    {"internal", "Visible in all the files of this module, and nowhere else."},
    {"extension", "Adds members and conformances to a type that is declared elsewhere."},
    {"associatedtype", "A type that each conforming type chooses."},
    {"property", "A member that is read and written through its `get` and `set` accessors."},
    {"__init", "A constructor."},
    {"__subscript", "What `value[index]` calls."},
    {"cbuffer", "Uniforms that share one constant buffer, and are in scope by their own names."},
    {"let", "A variable that cannot be assigned to. Among generic parameters, a value and not a type."},
    {"each", "One element of a pack. Among generic parameters, it declares a pack."},
    {"expand", "Repeats the pattern once for each element of the packs that `each` names in it."},
    {"defer", "Runs the statement when the enclosing scope ends."},
    {"discard", "Drops the fragment."},
    {"sizeof", "The size in bytes of a type, in the natural layout."},
    {"alignof", "The alignment in bytes of a type, in the natural layout."},
    {"countof", "The number of elements in a pack or a tuple."},
    {"row_major", "The matrix is stored row by row."},
    {"column_major", "The matrix is stored column by column."},
    {"nointerpolation", "Every fragment gets the value of the primitive's provoking vertex."},
    {"noperspective", "Interpolated linearly in screen space."},
    {"centroid", "Interpolated at a point that the primitive covers."},
    {"precise", "Arithmetic that leads to this value is not reordered or fused."},
    {"globallycoherent", "Barriers make writes to it visible across thread groups."},
    {"__target_switch", "Keeps the case that fits the target, when the code is compiled."},
    {"spirv_asm", "SPIR-V instructions, in which `$x` is a value and `$$T` a type."},
};

}  // namespace

std::string_view meaningOfKeyword(std::string_view word) {
    for (const Glossed& keyword : keywords) {
        if (keyword.word == word) return keyword.meaning;
    }
    return {};
}

std::string meaningOfSemantic(std::string_view name) {
    if (name == "register") return "The Direct3D register and space that the parameter is bound to.";
    if (name == "packoffset") return "The field's place in its constant buffer, in registers of 16 bytes.";
    if (const std::string_view meaning = infoOf(findSystemSemantic(name)).meaning; !meaning.empty())
        return std::string(meaning);
    return "A semantic, which ties the value to one of the same name in the next or the previous stage.";
}

std::string meaningOfCapability(std::string_view name) {
    if (sema::flow::capabilityNamed(name) == nullptr) return {};
    if (parseStage(name)) return "The capability of running in this stage.";
    if (parseTarget(name)) return "The capability of being compiled for this target.";
    if (name.starts_with("sm_")) return "The capabilities of this shader model, or their like on other targets.";
    return "A capability, which only some targets, versions or stages have.";
}

bool isAtSemantic(const Document& document, const Cursor& cursor) {
    if (cursor.before().kind != TokenKind::Colon || isInBody(document, cursor.word.begin)) return false;
    if (declarationAround(document, cursor.before().range.begin)->kind == DeclKind::Extension) return false;
    // It follows `Type name` or a parameter list, where a base or a type follows a keyword and a name, or a name alone.
    const Token& type = cursor.before(3);
    const bool followsName =
        cursor.before(2).kind == TokenKind::Identifier &&
        (type.kind == TokenKind::Greater || (type.kind == TokenKind::Identifier && type.word == Word::Plain));
    return followsName || cursor.before(2).kind == TokenKind::RightParen ||
           cursor.before(2).kind == TokenKind::RightBracket;
}

bool isAtCapability(const Cursor& cursor) {
    const bool isCase = cursor.before().word == Word::Case;
    const std::optional<OpenBracket> open = cursor.enclosing(isCase ? TokenKind::LeftBrace : TokenKind::LeftParen);
    if (cursor.before().word == Word::RequireCapabilityDecl) return true;
    if (!open) return false;
    const Word word = cursor.before(open->distance + 1).word;
    if (isCase) return word == Word::TargetSwitch || word == Word::StageSwitch;
    const bool isFirstArgument =
        open->commas == 0 && (word == Word::TargetIntrinsic || word == Word::SpecializedForTarget);
    return isFirstArgument || word == Word::RequireCapability ||
           cursor.attributeNameAt(open->distance + 1) == "require";
}

}  // namespace slanglens::server
