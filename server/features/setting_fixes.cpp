#include "server/features/setting_fixes.h"

#include <algorithm>

#include "base/diagnostics/projects.h"
#include "base/diagnostics/syntax.h"
#include "server/features/diagnostics.h"
#include "server/system/text.h"
#include "syntax/declared_names.h"

namespace slanglens::server {
namespace {

/// What stands in single quotes behind `lead`, or nothing.
std::string quotedAfter(std::string_view message, std::string_view lead, std::string_view end = "'") {
    const size_t at = message.find(lead);
    if (at == std::string_view::npos) return {};
    message.remove_prefix(at + lead.size());
    return std::string(message.substr(0, message.find(end)));
}

/// `NAME=VALUE`, or empty.
std::string definitionFor(const Diagnostic& diagnostic) {
    std::string name = quotedAfter(diagnostic.message, "'");
    if (diagnostic.kind == &diag::assumedValue) return name;
    const bool isMissing = diagnostic.kind == &diag::unknownValue || diagnostic.kind == &diag::undefinedInCondition ||
                           (diagnostic.kind->code == "E30015" && syntax::looksLikeMacro(name));
    return isMissing && isIdentifier(name) ? name + "=1" : "";
}

}  // namespace

std::vector<SettingFix> settingFixes(const Document& document, FileRange range) {
    std::vector<SettingFix> fixes;
    const auto lineOf = [&](uint32_t offset) { return document.source().lineColumn(offset).line; };
    const Diagnostics all = diagnoseOwn(document.analysis, document.path());
    for (const Diagnostic& diagnostic : all.items()) {
        const FileRange where = document.sources().resolve(diagnostic.range);
        if (where.file != document.file || lineOf(where.end) < lineOf(range.begin) ||
            lineOf(where.begin) > lineOf(range.end))
            continue;
        if (const std::string macro = definitionFor(diagnostic); !macro.empty()) {
            fixes.push_back({fmt::format("Define the macro `{}` in {}", macro, settingsFileName),
                             "slang.predefinedMacros", macro, diagnostic});
        }
        if (const std::string folder = quotedAfter(diagnostic.message, "; it is in '", "'; add that");
            !folder.empty()) {
            fixes.push_back({fmt::format("Add the search path `{}` to {}", folder, settingsFileName),
                             "slang.additionalSearchPaths", folder, diagnostic});
        }
    }
    return fixes;
}

}  // namespace slanglens::server
