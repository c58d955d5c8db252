// Macros, includes and imports at a place in a file.
#pragma once

#include "sema/program.h"
#include "server/features/document.h"
#include "syntax/parsed_file.h"
#include "syntax/preprocessor.h"

namespace slanglens::server {

/// The parse that read the document: its own, or that of the file that includes it.
const syntax::ParsedFile& parseOf(const Document& document);
const syntax::PreprocessorRecord& recordOf(const Document& document);

struct MacroAt {
    FileRange range;
    const syntax::MacroDefinition* definition = nullptr;
};
/// Where it is defined, used or tested.
std::optional<MacroAt> macroAt(const Document& document, uint32_t offset);

/// Whether the checker never saw this word: `#if` skips it, a macro drops it, or it is in a macro's definition.
bool isUnseen(const Document& document, FileRange word);

struct FileLink {
    FileRange range;
    FileId target = FileId::None;
    /// Set for an `import`.
    const sema::Import* import = nullptr;
};
/// The imports and includes that were found, and `implementing`.
std::vector<FileLink> fileLinksOf(const Document& document);
std::optional<FileLink> fileLinkAt(const Document& document, uint32_t offset);

}  // namespace slanglens::server
