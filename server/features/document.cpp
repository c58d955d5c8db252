#include "server/features/document.h"

#include "workspace/paths.h"
#include "workspace/workspace.h"

namespace slanglens::server {

bool isBuiltinPath(std::string_view path) { return path.starts_with(workspace::builtinPrefix); }

std::string withPlace(const SourceFile& file, uint32_t offset, std::string_view message) {
    return fmt::format("{}:{}: {}", fileName(file.path()), file.lineColumn(offset).line + 1, message);
}

std::optional<Document> openDocument(Analysis& analysis, const std::string& path) {
    workspace::Workspace& workspace = analysis.workspace();
    sema::Module* module = workspace.moduleOf(path);
    const FileId file = workspace.findFile(path);
    if (module == nullptr || file == FileId::None) return std::nullopt;
    return Document{analysis, *module, file};
}

}  // namespace slanglens::server
