// The built-in library, as the build embeds it from the Slang files in this folder: its text, for people to read, and
// its preprocessed tokens, cut into parts so that a program parses only the declarations that it names.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace slanglens::builtins {

struct LibraryFile {
    std::string_view name;
    std::string_view text;
};

/// What the parser needs of a `syntax::Token` when the text has no errors.
struct LibraryToken {
    enum Flag : uint8_t { StartsLine = 1, HasSpaceBefore = 2, JoinsNext = 4, IsFromMacro = 8 };

    /// Indices into `spellings` and `files`.
    uint16_t spelling = 0;
    uint16_t file = 0;
    uint16_t begin = 0;
    uint16_t end = 0;
    uint8_t kind = 0;
    uint8_t flags = 0;
};

/// Top-level declarations of one file that have the same keys.
struct LibraryPart {
    uint16_t file = 0;
    uint32_t firstToken = 0;
    uint32_t tokenCount = 0;
};

/// A piece of `strings`. Tables of pointers would have to be relocated at each start.
struct LibraryString {
    uint32_t begin = 0;
    uint32_t size = 0;
};

struct LibraryKey {
    LibraryString name;
    uint32_t part = 0;
};

struct Library {
    std::string_view text(LibraryString string) const { return strings.substr(string.begin, string.size); }

    std::span<const LibraryFile> files;
    std::string_view strings;
    std::span<const LibraryString> spellings;
    std::span<const LibraryToken> tokens;
    std::span<const LibraryPart> parts;
    /// The parts that declare a global name, and those that extend the type of a name. Both are sorted by name, then
    /// by part. What has no name to be found by is declared under the empty one.
    std::span<const LibraryKey> declared;
    std::span<const LibraryKey> extended;
};

const Library& library();

/// The others are only included.
inline bool isCompiledAlone(const LibraryFile& file) { return file.name.ends_with(".slang"); }

}  // namespace slanglens::builtins
