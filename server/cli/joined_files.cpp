#include "server/cli/joined_files.h"

#include <memory>
#include <set>

#include "sema/program.h"
#include "syntax/file_tokens.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

void addWithIncludes(FileId file, const syntax::PreprocessorRecord& record, std::set<FileId>& files) {
    if (!files.insert(file).second) return;
    for (const syntax::IncludeRecord& include : record.includes) {
        if (include.range.file == file) addWithIncludes(include.target, record, files);
    }
}

}  // namespace

void joinFiles(Analysis& analysis, const std::string& joined, const std::vector<std::string>& paths) {
    std::vector<std::string> lines;
    for (const std::string& path : paths) lines.push_back("#include \"" + path + "\"\n");
    const auto setText = [&] {
        std::string text;
        for (const std::string& line : lines) text += line;
        analysis.setBuffer(joined, std::make_shared<const std::string>(std::move(text)));
    };
    // The first reading only tells which file defines what.
    setText();
    workspace::Workspace& workspace = analysis.workspace();
    const syntax::PreprocessorRecord& record = workspace.moduleOf(joined)->files.front()->tokens->record;
    // A header that a later file includes too is not read again, so its macros must stay.
    std::set<FileId> later;
    for (size_t index = paths.size() - 1; index > 0; --index) {
        addWithIncludes(workspace.findFile(paths[index]), record, later);
        for (const syntax::MacroDefinition& macro : record.macros) {
            if (macro.range.valid() && !later.contains(macro.range.file))
                lines[index - 1] += fmt::format("#ifdef {0}\n#undef {0}\n#endif\n", macro.name);
        }
    }
    setText();
}

}  // namespace slanglens::server
