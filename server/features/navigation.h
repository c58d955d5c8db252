// Jumps from a name to the declarations that it stands for.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

std::vector<FileRange> definitions(const Document& document, uint32_t offset);
/// The interface requirements that a member satisfies, the primal of a written derivative, and else the definitions.
std::vector<FileRange> declarations(const Document& document, uint32_t offset);
std::vector<FileRange> typeDefinitions(const Document& document, uint32_t offset);
/// Across the workspace: an interface's types, a requirement's members, a function's written derivatives.
std::vector<FileRange> implementations(const Document& document, uint32_t offset);

struct DocumentLink {
    FileRange range;
    FileId target;
};
/// On imports and includes.
std::vector<DocumentLink> documentLinks(const Document& document);

}  // namespace slanglens::server
