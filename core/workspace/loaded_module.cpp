#include "workspace/loaded_module.h"

#include <algorithm>

namespace slanglens::workspace {

const syntax::ParsedFile* LoadedModule::readerOf(FileId file) const {
    for (const auto& parsed : files) {
        if (reads(*parsed, file)) return parsed.get();
    }
    return nullptr;
}

std::vector<FileId> LoadedModule::filesRead() const {
    std::vector<FileId> read;
    HashSet<FileId> seen{FileId::None};
    for (const auto& parsed : files) {
        if (seen.insert(parsed->file).second) read.push_back(parsed->file);
        for (const syntax::IncludeRecord& include : parsed->tokens->record.includes) {
            if (seen.insert(include.target).second) read.push_back(include.target);
        }
    }
    return read;
}

bool reads(const syntax::ParsedFile& parsed, FileId file) {
    const std::vector<syntax::IncludeRecord>& includes = parsed.tokens->record.includes;
    return parsed.file == file ||
           std::any_of(includes.begin(), includes.end(), [&](const auto& include) { return include.target == file; });
}

const syntax::Decl* findTopLevel(const syntax::ParsedFile& file, syntax::DeclKind kind) {
    for (const syntax::Decl* decl : file.root->members) {
        if (decl->kind == kind) return decl;
    }
    return nullptr;
}

}  // namespace slanglens::workspace
