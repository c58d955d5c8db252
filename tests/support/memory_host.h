// Files in memory, for tests that compile source text.
#pragma once

#include <map>

#include "workspace/workspace.h"

namespace slanglens::test {

class MemoryHost : public workspace::Host {
public:
    std::map<std::string, std::string> files;

    std::string canonical(const std::string& path) override { return path; }
    bool exists(const std::string& path) override { return files.contains(path); }
    std::optional<std::string> read(const std::string& path) override {
        return exists(path) ? std::optional(files.at(path)) : std::nullopt;
    }
    workspace::FileOptions optionsFor(const std::string& /*path*/) override { return {}; }
    std::vector<std::string> findBySuffix(const std::string& /*path*/, const std::string& /*suffix*/) override {
        return {};
    }
    std::vector<workspace::FileList> workspaceFiles(const std::string& /*path*/) override { return {}; }
};

}  // namespace slanglens::test
