// The protocol's three lists of the kinds of a name.
#pragma once

#include <string_view>

#include "server/features/document.h"

namespace slanglens::server {

struct KindNumbers {
    int symbol;
    int completion;
    std::string_view token;
};

inline KindNumbers numbersOf(SymbolKind kind) {
    switch (kind) {
    case SymbolKind::Module: return {2, 9, "namespace"};
    case SymbolKind::Namespace: return {3, 9, "namespace"};
    case SymbolKind::Struct: return {23, 22, "struct"};
    case SymbolKind::Interface: return {11, 8, "interface"};
    case SymbolKind::Enum: return {10, 13, "enum"};
    case SymbolKind::EnumCase: return {22, 20, "enumMember"};
    case SymbolKind::Extension: return {19, 7, "type"};
    case SymbolKind::TypeAlias: return {5, 7, "type"};
    case SymbolKind::TypeParameter: return {26, 25, "typeParameter"};
    case SymbolKind::Function: return {12, 3, "function"};
    case SymbolKind::Method: return {6, 2, "method"};
    case SymbolKind::Constructor: return {9, 4, "method"};
    case SymbolKind::Operator: return {25, 24, "operator"};
    case SymbolKind::Property: return {7, 10, "property"};
    case SymbolKind::Field: return {8, 5, "property"};
    case SymbolKind::Variable: return {13, 6, "variable"};
    case SymbolKind::Constant: return {14, 21, "variable"};
    case SymbolKind::Parameter: return {13, 6, "parameter"};
    case SymbolKind::Attribute: return {12, 14, "decorator"};
    case SymbolKind::Macro: return {14, 21, "macro"};
    case SymbolKind::Keyword: return {20, 14, "keyword"};
    case SymbolKind::File: return {1, 17, "string"};
    case SymbolKind::Folder: return {4, 19, "string"};
    }
    return {};
}

}  // namespace slanglens::server
