// Call and type hierarchies. An item is found again by the offset of its name.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

struct CallEdge {
    Symbol other;
    /// In the caller.
    std::vector<FileRange> sites;
};

std::optional<Symbol> callableAt(const Document& document, uint32_t offset);
std::vector<CallEdge> incomingCalls(const Document& document, uint32_t offset);
std::vector<CallEdge> outgoingCalls(const Document& document, uint32_t offset);

std::optional<Symbol> typeAt(const Document& document, uint32_t offset);
std::vector<Symbol> supertypes(const Document& document, uint32_t offset);
std::vector<Symbol> subtypes(const Document& document, uint32_t offset);

}  // namespace slanglens::server
