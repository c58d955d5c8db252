// How the client counts lines and columns, and how it spells files.
#pragma once

#include <set>

#include "server/dap/fields.h"

namespace slanglens::server::dap {

class Places {
public:
    /// From the arguments of `initialize`.
    void configure(const Json& client);

    /// Canonical. From now on that file is spelled as it is here.
    std::string pathOf(const std::string& written);
    /// Both count from 0.
    uint32_t lineIn(const Json& object, const char* key) const;
    std::optional<uint32_t> columnIn(const Json& object) const;

    /// The `source`, `line` and `column` of its start. Given its end too, VS Code would select the text.
    Json describe(const SourceManager& sources, FileRange range);
    /// For text that is in no file. Throws `Refusal`.
    FileId fileOf(uint32_t reference) const;

private:
    uint32_t firstLine_ = 1;
    uint32_t firstColumn_ = 1;
    bool usesUris_ = false;
    std::map<std::string, std::string> spellings_;
    std::set<FileId> referenced_;
};

}  // namespace slanglens::server::dap
