// What features take and give. Their headers keep clear of the checker's, so the LSP layer knows nothing of it.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/source.h"
#include "server/project/analysis.h"

namespace slanglens::sema {
struct Decl;
struct Module;
}  // namespace slanglens::sema

namespace slanglens::server {

/// A file and the module through which it is analysed. It is valid until the analysis next changes.
struct Document {
    Analysis& analysis;
    sema::Module& module;
    FileId file;

    SourceManager& sources() const { return analysis.sources(); }
    const SourceFile& source() const { return sources().file(file); }
    const std::string& path() const { return source().path(); }
    std::string_view text() const { return source().text(); }
    Settings settings() const { return analysis.project().settingsFor(path()); }
};

/// Null when the file cannot be read.
std::optional<Document> openDocument(Analysis& analysis, const std::string& path);
/// Whether a path names a file of the built-in library.
bool isBuiltinPath(std::string_view path);

/// `name.slang:12: message`.
std::string withPlace(const SourceFile& file, uint32_t offset, std::string_view message);

struct TextEdit {
    FileRange range;
    std::string text;
};

/// The request is sound but cannot be met, for a reason that the user should read.
class Refusal : public std::runtime_error {
public:
    using runtime_error::runtime_error;
};

enum class SymbolKind : uint8_t {
    Module,
    Namespace,
    Struct,
    Interface,
    Enum,
    EnumCase,
    Extension,
    TypeAlias,
    TypeParameter,
    Function,
    Method,
    Constructor,
    Operator,
    Property,
    Field,
    Variable,
    Constant,
    Parameter,
    Attribute,
    Macro,
    Keyword,
    File,
    Folder,
};

struct Symbol {
    std::string name;
    std::string detail;
    std::string container;
    SymbolKind kind = SymbolKind::Variable;
    FileRange range;
    FileRange nameRange;
    std::vector<Symbol> children;
};

}  // namespace slanglens::server
