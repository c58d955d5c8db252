#include "server/project/settings_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/file_names.h"
#include "base/paths.h"
#include "server/project/survey/survey.h"
#include "server/system/files.h"
#include "server/system/text.h"
#include "syntax/declared_names.h"
#include "syntax/lexer.h"

namespace slanglens::server {
namespace {

using syntax::HostMacro;
using syntax::TokenKind;

std::string inQuotes(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// A file's name may hold a line break.
std::string comment(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    return "  // " + text;
}

std::string pathFrom(std::string folder, const std::string& path) {
    std::string up;
    for (; !folder.empty() && !isWithin(path, folder); folder = parentPath(folder)) up += "../";
    if (folder.empty()) return path;
    return path == folder ? up + "." : up + std::string(relativePath(path, folder));
}

std::string listOf(const std::vector<std::string>& items) { return '[' + joined(items, ", ") + ']'; }

class Draft {
public:
    Draft(std::string folder, const Survey& survey)
        : folder_(std::move(folder)), survey_(survey), found_(survey.findings()) {}

    std::string text(const FileTree& tree) {
        if (found_.release) add("slanglens.slangVersion", inQuotes(found_.release->text()), found_.releaseOrigin);
        if (found_ != Survey::Findings())
            add("slang.searchInAllWorkspaceDirectories", "true", "a file that is named alone sees this folder too");
        addExtensions(tree);
        std::vector<std::string> paths;
        for (const auto& [path, origin] : found_.searchPaths) {
            const auto holdsIt = [&, &folder = path](const std::string& shader) { return isWithin(shader, folder); };
            if (!isWithin(path, folder_) || std::ranges::any_of(tree.writtenSources(), holdsIt))
                paths.push_back(inQuotes(pathFrom(folder_, path)) + ',' + comment(origin));
        }
        addBlock("slang.additionalSearchPaths", "[]", paths);
        for (const std::string& path : tree.writtenSources()) addFile(path);
        addMacros();
        std::vector<std::string> overrides;
        overrides.reserve(overrides_.size());
        for (const auto& [settings, group] : overrides_)
            overrides.push_back(overrideOf(group.patterns, settings) + ',' + comment(group.origin));
        addBlock("slanglens.overrides", "[]", overrides);
        std::vector<std::string> profiles;
        for (const auto& [name, overrides] : profiles_)
            profiles.push_back(inQuotes(name) + ": { \"slanglens.overrides\": " + listOf(overrides) + " },");
        addBlock("slanglens.profiles", "{}", profiles);
        return "// What `slanglens init` found in this folder. Review it: these settings win over what is found "
               "later.\n{\n" +
               text_ + "}\n";
    }

private:
    void add(std::string_view key, const std::string& value, const std::string& origin) {
        text_ += fmt::format("    {}: {},{}\n", inQuotes(key), value, comment(origin));
    }

    void addBlock(std::string_view key, std::string_view brackets, const std::vector<std::string>& lines) {
        if (lines.empty()) return;
        text_ += fmt::format("    {}: {}\n        {}\n    {},\n", inQuotes(key), brackets[0],
                             joined(lines, "\n        "), brackets[1]);
    }

    void addExtensions(const FileTree& tree) {
        const auto isLeftOut = [&](const std::string& path) {
            return hasExtension(path, ".hlsl") && !std::ranges::binary_search(found_.otherFiles, path);
        };
        if (!found_.otherFiles.empty() && std::ranges::none_of(tree.writtenSources(), isLeftOut))
            add("slanglens.extensions", "[\".hlsl\"]", pathFrom(folder_, found_.otherFiles.front()));
    }

    static std::string settingsOf(const workspace::Learned& learned) {
        std::vector<std::string> macros;
        std::string settings;
        for (const HostMacro& macro : learned.macros.own) {
            if (macro.isCertain && macro.value) macros.push_back(inQuotes(definitionOf(macro)));
        }
        if (!macros.empty()) settings += ", \"slang.predefinedMacros\": " + listOf(macros);
        for (const workspace::Stated& flag : learned.flags) {
            if (flag.value == "-unscoped-enum") settings += ", \"slanglens.unscopedEnums\": true";
            if (flag.value == "-matrix-layout-row-major") settings += R"(, "slanglens.matrixLayout": "row")";
            if (flag.value.starts_with("-std ") && parseLanguageVersion(flag.value.substr(5)))
                settings += ", \"slang.predefinedLanguageVersion\": " + inQuotes(flag.value.substr(5));
        }
        return settings;
    }

    static std::string overrideOf(const std::vector<std::string>& patterns, const std::string& settings) {
        return "{ \"files\": " + listOf(patterns) + settings + " }";
    }

    std::string patternOf(const std::string& path) const {
        std::string pattern = "/";
        for (const char c : pathFrom(folder_, path)) {
            pattern +=
                std::string_view("[{*?").find(c) != std::string_view::npos ? std::string{'[', c, ']'} : std::string{c};
        }
        return inQuotes(pattern);
    }

    void addFile(const std::string& path) {
        const std::vector<const Survey::Build*> builds = survey_.buildsOf(path);
        for (const std::string& variant : survey_.variantsOf(path)) {
            std::vector<std::string>& overrides = profiles_[variant];
            if (const std::string settings = settingsOf(survey_.learnedFor(path, variant)); !settings.empty())
                overrides.push_back(overrideOf({patternOf(path)}, settings));
        }
        if (builds.empty()) return;
        // A profile can replace a macro's value, but cannot take the macro away.
        workspace::Learned learned = survey_.learnedFor(path, "");
        std::erase_if(learned.macros.own, [&](const HostMacro& macro) {
            return std::ranges::any_of(builds, [&](const Survey::Build* build) {
                return std::ranges::count(build->macros, macro.name, &HostMacro::name) == 0;
            });
        });
        const std::string settings = settingsOf(learned);
        if (settings.empty()) return;
        const Survey::Build& build = *builds.front();
        Group& group = overrides_[settings];
        if (group.patterns.empty())
            group.origin = build.macros.empty() ? build.flags.front().origin : build.macros.front().origin;
        group.patterns.push_back(patternOf(path));
    }

    /// One that is optional, computed or not the same everywhere is only suggested.
    void addMacros() {
        std::vector<std::pair<std::string, std::string>> sorted;
        for (const auto& [name, macro] : found_.macros.byName) {
            const auto setsIt = [&, sought = name](const Survey::Build& build) {
                return std::ranges::any_of(build.macros,
                                           [&](const HostMacro& each) { return each.name == sought && each.value; });
            };
            if (std::ranges::any_of(found_.builds, setsIt)) continue;
            const bool isSure = !macro.value.value_or("").empty() && !macro.isAlsoDeclared &&
                                syntax::looksLikeMacro(name.text()) && !found_.disputed.contains(name.str());
            const std::string line = inQuotes(macro.value ? definitionOf(macro) : name.str() + '=') + ',' +
                                     comment(macro.origin + (macro.value ? "" : " computes it"));
            sorted.emplace_back((isSure ? "0" : "1") + name.str(), (isSure ? "" : "// ") + line);
        }
        std::ranges::sort(sorted);
        std::vector<std::string> lines;
        lines.reserve(sorted.size());
        for (auto& entry : sorted) lines.push_back(std::move(entry.second));
        addBlock("slang.predefinedMacros", "[]", lines);
    }

    std::string folder_;
    const Survey& survey_;
    const Survey::Findings& found_;
    std::string text_;
    struct Group {
        std::vector<std::string> patterns;
        std::string origin;
    };
    /// By their settings.
    std::map<std::string, Group> overrides_;
    std::map<std::string, std::vector<std::string>> profiles_;
};

/// JSON with comments has the tokens of Slang.
std::string withItem(std::string text, std::string_view key, const std::string& item) {
    const std::vector<syntax::Token> tokens = syntax::lexWithComments(FileId::None, text);
    const std::string lineEnd = text.find("\r\n") != std::string::npos ? "\r\n" : "\n";
    const std::string member = "    " + inQuotes(key) + ": [" + item + ']';
    size_t open = tokens.size();
    int depth = 0;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const TokenKind kind = tokens[at].kind;
        if (kind == TokenKind::LeftBrace && depth++ == 0) open = at;
        if (kind == TokenKind::RightBrace) --depth;
        if (depth != 1 || tokens[at].text != inQuotes(key) || at + 3 >= tokens.size()) continue;
        const FileRange value = tokens[at + 2].range;
        if (tokens[at + 2].kind == TokenKind::String)
            return text.insert(value.end, "]").insert(value.begin, '[' + item + ", ");
        if (tokens[at + 2].kind != TokenKind::LeftBracket) throw FileError(fmt::format("'{}' is not a list", key));
        return text.insert(value.end, item + (tokens[at + 3].kind == TokenKind::RightBracket ? "" : ", "));
    }
    if (open == tokens.size()) return text + '{' + lineEnd + member + lineEnd + '}' + lineEnd;
    const bool isEmpty = tokens.at(open + 1).kind == TokenKind::RightBrace;
    return text.insert(tokens[open].range.end, lineEnd + member + (isEmpty ? lineEnd : ","));
}

}  // namespace

std::string writeFoundSettings(const std::string& folder) {
    std::string path = joinPath(folder, settingsFileName);
    if (std::ranges::count(listFolder(folder), settingsFileName, &FolderEntry::name) > 0)
        throw FileError("'" + path + "' is there already, and is left as it is");
    const FileTree tree(folder);
    const Survey survey(tree, [](const std::string&) { return true; });
    writeFile(path, Draft(folder, survey).text(tree));
    return path;
}

std::string addToSetting(Project& project, const std::string& path, std::string_view key, const std::string& value) {
    std::string folder = parentPath(path);
    while (!folder.empty() && !isFile(joinPath(folder, settingsFileName))) folder = parentPath(folder);
    if (folder.empty()) folder = project.workspaceOf(path);
    if (folder.empty()) folder = parentPath(path);
    if (!isAbsolutePath(folder)) throw FileError("save the file first, so that its settings have a place");
    std::string file = joinPath(folder, settingsFileName);
    const std::optional<std::string> text = isFile(file) ? readFile(file) : "";
    const auto isBroken = [](const SettingsProblem& problem) { return problem.diagnostic.severity == Severity::Error; };
    if (!text || std::ranges::any_of(parseSettings(*text, {folder, folder}).problems, isBroken))
        throw FileError("'" + file + "' cannot be read; mend it first");
    writeFile(file, withItem(*text, key, inQuotes(isAbsolutePath(value) ? pathFrom(folder, value) : value)));
    project.refreshSettingsFiles();
    return file;
}

}  // namespace slanglens::server
