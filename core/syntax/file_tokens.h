// A parsed file's tokens, for reading a file, following its edits, and editor features.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/release.h"
#include "syntax/parsed_file.h"
#include "syntax/preprocessor.h"

namespace slanglens::syntax {

/// Tokens `begin` up to `end` of the file, with both braces. The header has the braces too.
struct BodyTokens {
    uint32_t begin = 0;
    uint32_t end = 0;
    SegmentId segment = SegmentId::None;
};

struct FileTokens {
    explicit FileTokens(SourceManager& owner) : sources(owner), header(owner.addSegment()) {}
    FileTokens(const FileTokens&) = delete;
    FileTokens& operator=(const FileTokens&) = delete;
    ~FileTokens();

    Tokens tokensOf(const BodyTokens& body) const { return Tokens(all).first(body.end).subspan(body.begin); }
    /// Tells `sources` where the bodies' tokens are, after any change to `all`.
    void placeBodies();
    /// From the `{` to the `}`, or to where an unclosed body is taken to end.
    FileRange rangeOf(const Body& body) const;
    /// The first token of the range, or null when the range is not in this file's header or bodies.
    const Token* tokenAt(SourceRange range) const;

    SourceManager& sources;
    SegmentId header;
    /// After preprocessing. The last is EndOfFile.
    std::vector<Token> all;
    /// By `Body::index`.
    std::vector<BodyTokens> bodies;
    PreprocessorRecord record;
    /// Null when no body can be read again on its own.
    std::shared_ptr<MacroHistory> history;
    /// `-unscoped-enum`: a plain `enum` in these tokens counts as `[UnscopedEnum]`.
    bool unscopedEnums = false;
    /// The release of Slang that they are written for.
    Release release;
};

/// Preprocesses the file and parses its header. The result must not outlive `sources`.
std::unique_ptr<ParsedFile> parseFile(SourceManager& sources, FileId file, const PreprocessorOptions& options);

/// Takes in an edit to the file or to one that it includes. When its header's tokens are as they were, this brings
/// `file` up to date and returns the indices of the bodies that changed. Otherwise it changes nothing.
std::optional<std::vector<uint32_t>> updateFile(ParsedFile& file, const FileEdit& edit,
                                                const PreprocessorOptions& options);

}  // namespace slanglens::syntax
