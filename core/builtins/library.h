// The text of the built-in library, which the build embeds from the `.slang` files in this folder.
#pragma once

#include <span>
#include <string_view>

namespace slanglens::builtins {

struct LibraryFile {
    std::string_view name;
    std::string_view text;
};

/// The files of the one module that every other imports. Each is preprocessed on its own, and may `#include` others.
std::span<const LibraryFile> libraryFiles();
/// The `.slangh` files, which are only included.
std::span<const LibraryFile> libraryHeaders();

}  // namespace slanglens::builtins
