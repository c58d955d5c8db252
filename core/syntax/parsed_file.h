// What the checker needs from a parsed file.
#pragma once

#include <memory>
#include <vector>

#include "base/arena.h"
#include "base/diagnostic.h"
#include "base/target.h"
#include "syntax/ast.h"

namespace slanglens::syntax {

struct FileTokens;

/// One file with its `#include`s: the tree of its header, and the tokens of its bodies.
struct ParsedFile {
    FileId file = FileId::None;
    LanguageVersion version = LanguageVersion::Legacy;
    Arena arena;
    const Decl* root = nullptr;
    /// Those of the preprocessor and of the header's syntax.
    Diagnostics diagnostics;
    std::shared_ptr<FileTokens> tokens;
};

/// Whether `a < b > (c)` holds generic arguments, or `(a) - b` is a cast, depends on what `a` is. The parser
/// guesses from the tokens. Where the checker finds the guess wrong, it parses the body again with a hint.
struct ParseHint {
    /// The `<` or the `(`.
    uint32_t token = 0;
    /// It opens generic arguments or a cast.
    bool isType = false;
};

/// Returns a Block, whatever the errors.
const Stmt* parseBody(const ParsedFile& file, const Body& body, std::span<const ParseHint> hints, Arena& arena,
                      Diagnostics& diagnostics);

/// Parses text from outside any file, such as `--function 'sum<float, 4>'`. Its nodes have no source range.
const Expr* parseExpression(std::string_view text, Arena& arena, Diagnostics& diagnostics);

}  // namespace slanglens::syntax
