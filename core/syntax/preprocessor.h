// The preprocessor, and the record of what it did that editor features read.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/mapped_text.h"
#include "base/target.h"
#include "syntax/token.h"
#include "syntax/warning_pragmas.h"

namespace slanglens::syntax {

struct HostMacro;
struct HostMacros;
struct MacroHistory;

struct MacroDefinition {
    Name name;
    /// Neither is valid for a macro that is predefined or comes from the options.
    FileRange nameRange;
    /// From the name to the end of the replacement.
    FileRange range;
    /// The replacement of a macro that has no range.
    std::string value;
    bool isFunctionLike = false;
    std::vector<Name> parameters;
    /// Set when it was learnt from the project.
    const HostMacro* host = nullptr;
};

/// A macro's name where it is expanded, tested or undefined, or in the definition of another that is expanded.
struct MacroUse {
    FileRange nameRange;
    /// An index into `PreprocessorRecord::macros`.
    uint32_t macro = 0;
};

struct IncludeRecord {
    /// The path with its quotes.
    FileRange range;
    /// None when it was not found.
    FileId target = FileId::None;
};

/// A place where the result depends on a macro of the host program.
struct HostUse {
    enum class Kind : uint8_t {
        Value,     ///< its value was learnt, and is used from here on
        Unknown,   ///< a conditional needs its value, so a branch was guessed
        Optional,  ///< a conditional went on without the host's definition
    };
    Kind kind = Kind::Value;
    Name name;
    const HostMacro* macro = nullptr;
    /// The name, or the condition.
    FileRange range;
    /// The conditional, up to its `#endif`.
    FileRange extent;
};

/// Each list covers the included files too. Macros and includes are in the order of reading.
struct PreprocessorRecord {
    std::vector<MacroDefinition> macros;
    std::vector<MacroUse> uses;
    std::vector<IncludeRecord> includes;
    /// The text between two directives that a conditional leaves out.
    std::vector<FileRange> inactive;
    std::vector<HostUse> hostUses;
    WarningPragmas warnings;
};

class IncludeResolver {
public:
    virtual ~IncludeResolver() = default;
    /// Reports a failure at `where` and gives None.
    virtual FileId findInclude(FileId from, std::string_view path, SourceRange where, Diagnostics& diagnostics) = 0;
};

struct PreprocessorOptions {
    /// Each is `NAME` or `NAME=VALUE`.
    std::span<const std::string> macros;
    /// Unless the file says otherwise.
    LanguageVersion version = LanguageVersion::Legacy;
    IncludeResolver* includes = nullptr;
    /// Whether to fill in the record's macros and uses, and to keep the macros' history.
    bool recordsMacros = true;
    /// It must outlive the result.
    const HostMacros* host = nullptr;
    bool isEffectFile = false;
};

struct Preprocessed {
    /// The last is EndOfFile.
    std::vector<Token> tokens;
    LanguageVersion version = LanguageVersion::Legacy;
    PreprocessorRecord record;
    Diagnostics diagnostics;
    /// Null when no part of the file can be read again on its own.
    std::shared_ptr<MacroHistory> history;
};

Preprocessed preprocess(SourceManager& sources, FileId file, const PreprocessorOptions& options);

/// The tokens as text, in the lines and indentation of their source.
MappedText printTokens(const SourceManager& sources, Tokens tokens);

}  // namespace slanglens::syntax
