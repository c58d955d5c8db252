// What each name in a file is, for colouring.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

struct SemanticToken {
    FileRange range;
    SymbolKind kind = SymbolKind::Variable;
    bool isDeclaration = false;
    bool isReadOnly = false;
    bool isStatic = false;
    bool isBuiltin = false;
    bool isWritten = false;
    /// It carries a derivative.
    bool isActive = false;
};

/// In order and without overlap.
std::vector<SemanticToken> semanticTokens(const Document& document, FileRange range);

}  // namespace slanglens::server
