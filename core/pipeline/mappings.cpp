#include "pipeline/mappings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace slanglens::pipeline {

void completeMappings(MappedText& text) {
    const auto last =
        std::find_if(text.lines.rbegin(), text.lines.rend(), [](SourceRange line) { return line.valid(); });
    if (last == text.lines.rend()) return;
    SourceRange next = *last;
    for (auto line = text.lines.rbegin(); line != text.lines.rend(); ++line) {
        if (line->valid()) next = *line;
        *line = next;
    }
}

MappedText mapReflection(std::string_view json, const ir::Module& module) {
    std::map<std::string, SourceRange, std::less<>> declarations;
    const auto add = [&](Name name, SourceRange range) {
        declarations.emplace(fmt::format(R"("name": "{}",)", name.text()), range);
    };
    for (const ir::Inst* global : module.globals) add(global->name, global->range);
    for (const ir::Function* root : module.roots) add(root->name, root->range);
    MappedText text;
    text.addLine(json);
    SourceRange current;
    size_t depth = 0;
    for (SourceRange& source : text.lines) {
        const std::string_view line = json.substr(0, json.find('\n'));
        json.remove_prefix(std::min(line.size() + 1, json.size()));
        const size_t indent = std::min(line.find_first_not_of(' '), line.size());
        if (indent < depth) current = {};
        const auto found = declarations.find(line.substr(indent));
        // A field may have the name of a parameter.
        if (found != declarations.end() && !current.valid()) {
            current = found->second;
            depth = indent;
        }
        source = current;
    }
    return text;
}

}  // namespace slanglens::pipeline
