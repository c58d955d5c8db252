// The shader files below a folder.
#pragma once

#include <functional>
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

/// By its name, it holds what is installed and not written here.
bool isInstalledFolder(std::string_view name);

class FileTree {
public:
    /// Scans it all, dot-folders included, except those of version control and `node_modules`.
    explicit FileTree(std::string root);

    const std::string& root() const { return root_; }
    /// Sorted. It leaves out what is installed and not written here: dot-folders and `site-packages`.
    const std::vector<std::string>& ownFiles() const { return ownFiles_; }
    /// Sorted: also those of other extensions that are a shader's, and those in linked folders.
    const std::vector<std::string>& writtenSources() const { return sources_; }
    /// The folders that links lead to, each with its link.
    const std::vector<std::pair<std::string, std::string>>& linkedFolders() const { return linkedFolders_; }
    /// Files of any kind that are not installed, in no order.
    std::vector<std::string> filesNamed(const std::function<bool(std::string_view name)>& isWanted) const;
    /// Appends the files whose path ends in `/suffix`.
    void findBySuffix(const std::string& suffix, std::vector<std::string>& found) const;
    /// Appends every file, in no order.
    void appendAll(std::vector<std::string>& found) const;
    bool contains(const std::string& path) const;
    /// Whether a file at this path would be in the tree.
    bool covers(const std::string& path) const;
    bool operator==(const FileTree& other) const { return byName_ == other.byName_; }
    /// Unlike `==`, it counts files of every kind.
    bool hasSameNames(const FileTree& other) const { return folders_ == other.folders_; }

private:
    enum class Origin : uint8_t { Own, Linked, Installed };

    struct Folder {
        /// With a `/` at its end.
        std::string path;
        /// Of all its files, each between two `/`. One string costs far less than one for each.
        std::string names;
        bool isInstalled = false;
        bool operator==(const Folder&) const = default;
    };

    void scan(const std::string& folder, Origin origin, std::vector<std::pair<std::string, Origin>>& links);

    std::string root_;
    std::vector<std::string> ownFiles_;
    std::vector<std::string> sources_;
    std::vector<std::pair<std::string, std::string>> linkedFolders_;
    std::vector<Folder> folders_;
    /// Only those that `isShaderFile` takes.
    HashMap<std::string, std::vector<std::string>> byName_;
};

}  // namespace slanglens::server
