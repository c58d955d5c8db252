// The shader files below a folder.
#pragma once

#include <string>
#include <vector>

#include "base/hash.h"

namespace slanglens::server {

/// `.slang` or `.slangh`.
bool isSlangFile(std::string_view path);
/// Its extension is one of Slang's or HLSL's, and not one that other languages share, as `.h` is.
bool isShaderSource(std::string_view path);
/// Whether a shader might import or include it.
bool isShaderFile(std::string_view path);

class FileTree {
public:
    /// Scans it all, dot-folders included, except those of version control and `node_modules`.
    explicit FileTree(std::string root);

    /// Sorted. It leaves out what is installed and not written here: dot-folders and `site-packages`.
    const std::vector<std::string>& ownFiles() const { return ownFiles_; }
    /// In no order: also those of other extensions that are a shader's, and those in linked folders.
    const std::vector<std::string>& sources() const { return sources_; }
    /// Appends the files whose path ends in `/suffix`.
    void findBySuffix(const std::string& suffix, std::vector<std::string>& found) const;
    /// Appends every file, in no order.
    void appendAll(std::vector<std::string>& found) const;
    bool contains(const std::string& path) const;
    /// Whether a file at this path would be in the tree.
    bool covers(const std::string& path) const;
    bool operator==(const FileTree& other) const { return byName_ == other.byName_; }

private:
    void scan(const std::string& folder, bool isOwn, std::vector<std::string>& links);

    std::string root_;
    std::vector<std::string> ownFiles_;
    std::vector<std::string> sources_;
    HashMap<std::string, std::vector<std::string>> byName_;
};

}  // namespace slanglens::server
