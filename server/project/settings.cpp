#include "server/project/settings.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/diagnostics/server.h"
#include "base/paths.h"
#include "pipeline/target_profile.h"
#include "server/system/files.h"
#include "server/system/pattern.h"
#include "server/system/text.h"
#include "syntax/lexer.h"

namespace slanglens::server {
namespace {

using Json = nlohmann::json;
using Changes = std::vector<SettingsChange>;

constexpr int depthLimit = 32;
constexpr std::string_view backslashAdvice = R"(in JSON, write '/' or '\\' for each '\' of a path)";

struct WrongValue : std::runtime_error {
    using runtime_error::runtime_error;
};

struct Switch {
    std::string_view key;
    bool Settings::* member;
};
constexpr std::array switches{
    Switch{"slang.inlayHints.deducedTypes", &Settings::typeHints},
    Switch{"slang.inlayHints.parameterNames", &Settings::parameterHints},
    Switch{"slang.format.enableFormatOnType", &Settings::formatOnType},
    Switch{"slang.format.allowLineBreakChangesInOnTypeFormatting", &Settings::breaksLinesOnType},
    Switch{"slang.format.allowLineBreakChangesInRangeFormatting", &Settings::breaksLinesInRange},
    Switch{"slanglens.inlayHints.derivativeCost", &Settings::costHints},
    Switch{"slanglens.inlayHints.values", &Settings::valueHints},
    Switch{"slanglens.codeLens", &Settings::codeLens},
    Switch{"slanglens.workspaceDiagnostics", &Settings::workspaceDiagnostics},
    Switch{"slanglens.learnFromProject", &Settings::learnsFromProject},
    Switch{"slanglens.unscopedEnums", &Settings::unscopedEnums},
    Switch{"slanglens.warningsAsErrors", &Settings::warningsAsErrors},
};

bool booleanOf(const Json& value) {
    if (!value.is_boolean()) throw WrongValue("it must be true or false");
    return value.get<bool>();
}

std::string stringOf(const Json& value) {
    if (value.is_number_integer()) return value.dump();
    if (!value.is_string()) throw WrongValue("it must be a string");
    return value.get<std::string>();
}

std::vector<std::string> stringsOf(const Json& value) {
    if (value.is_string()) return {value.get<std::string>()};
    if (!value.is_array() ||
        !std::all_of(value.begin(), value.end(), [](const Json& item) { return item.is_string(); })) {
        throw WrongValue("it must be a list of strings");
    }
    return value.get<std::vector<std::string>>();
}

/// The JSON library skips comments but not trailing commas. Offsets stay as they are.
std::string withoutTrailingCommas(std::string_view source) {
    std::string text(source);
    size_t comma = std::string::npos;
    for (size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (text.compare(at, 2, "//") == 0) {
            at = std::min(text.find_first_of("\r\n", at), text.size());
        } else if (text.compare(at, 2, "/*") == 0) {
            at = std::min(text.find("*/", at + 2), text.size()) + 1;
        } else if (std::string_view(" \t\r\n").find(c) == std::string_view::npos) {
            if ((c == ']' || c == '}') && comma != std::string::npos) text[comma] = ' ';
            comma = c == ',' ? at : std::string::npos;
            if (c != '"') continue;
            for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
        }
    }
    return text;
}

class Reader {
public:
    Reader(std::string_view text, const SettingsOrigin& origin, SettingsLayer& layer)
        : text_(text), origin_(origin), layer_(layer) {}

    Changes read(const Json& object) {
        if (!object.is_object()) throw WrongValue("it must be an object that holds settings");
        Changes changes;
        Changes overrides;
        readObject(object, "", changes, overrides);
        changes.insert(changes.end(), overrides.begin(), overrides.end());
        return changes;
    }

private:
    void readObject(const Json& object, const std::string& prefix, Changes& changes, Changes& overrides) {
        for (const auto& [name, value] : object.items()) {
            const std::string key = prefix + name;
            if (value.is_null()) continue;
            try {
                if (key == "slanglens.overrides") {
                    readOverrides(value, overrides);
                } else if (key == "slanglens.profiles") {
                    if (!value.is_object()) throw WrongValue("it must map names to objects that hold settings");
                    for (const auto& [profile, settings] : value.items()) layer_.profiles[profile] = read(settings);
                } else if (SettingsChange change = readSetting(key, value)) {
                    changes.push_back(std::move(change));
                } else if (value.is_object()) {
                    readObject(value, key + ".", changes, overrides);
                } else if (key.starts_with("slanglens.")) {
                    throw WrongValue("there is no such setting");
                }
            } catch (const WrongValue& error) {
                const size_t at = text_.find('"' + name + '"');
                const auto begin = static_cast<uint32_t>(at == std::string_view::npos ? 0 : at);
                layer_.problems.push_back({Diagnostics().report({}, diag::ignoredSetting, key, error.what()), begin,
                                           begin + static_cast<uint32_t>(name.size()) + 2});
            }
        }
    }

    void readOverrides(const Json& list, Changes& overrides) {
        if (!list.is_array()) throw WrongValue("it must be a list of objects");
        for (const Json& item : list) {
            if (!item.contains("files")) throw WrongValue("each of its objects needs \"files\"");
            overrides.emplace_back(
                [files = patternsOf(item["files"]), changes = read(item)](Settings& settings, const std::string& path) {
                    if (!selects(files, path).value_or(false)) return;
                    for (const SettingsChange& change : changes) change(settings, path);
                });
        }
    }

    /// Null when the key is not a setting.
    SettingsChange readSetting(const std::string& key, const Json& value) const {
        for (const Switch& row : switches) {
            if (key == row.key) return assign(row.member, booleanOf(value));
        }
        if (key == "slang.searchInAllWorkspaceDirectories")
            return assign(&Settings::searchEverywhere, booleanOf(value));
        if (key == "slang.additionalSearchPaths") {
            std::vector<std::string> paths = stringsOf(value);
            for (std::string& path : paths) path = joinPath(origin_.folder, expanded(path));
            return [paths](Settings& settings, const std::string&) { settings.addSearchPaths(paths); };
        }
        if (key == "slang.predefinedMacros") {
            return [macros = stringsOf(value)](Settings& settings, const std::string&) {
                for (const std::string& macro : macros) settings.define(macro);
            };
        }
        if (key == "slang.predefinedLanguageVersion") {
            const std::string name = stringOf(value);
            if (name.empty()) return assign(&Settings::version, std::nullopt);
            if (!parseLanguageVersion(name)) throw WrongValue("it must be 2018, 2025, 2026, legacy or latest");
            return assign(&Settings::version, parseLanguageVersion(name));
        }
        if (key == "slang.workspaceFlavor") return assign(&Settings::readsEffects, stringOf(value) == "vfx");
        if (key == "slang.format.clangFormatStyle") return assign(&Settings::formatStyle, styleOf(value));
        if (key == "slang.format.clangFormatFallbackStyle")
            return assign(&Settings::fallbackFormatStyle, styleOf(value));
        return key.starts_with("slanglens.") ? readOurSetting(key.substr(key.find('.') + 1), value) : nullptr;
    }

    SettingsChange readOurSetting(const std::string& key, const Json& value) const {
        if (key == "profile") {
            return [name = stringOf(value)](Settings& settings, const std::string&) {
                if (!name.empty()) settings.profile = name;
            };
        }
        if (key == "slangVersion") {
            const std::string text = stringOf(value);
            if (text.empty()) return [](Settings&, const std::string&) {};
            const std::optional<Release> release = text == "latest" ? Release() : parseRelease(text);
            if (!release) throw WrongValue("it must be a release, such as \"2025.10\", or \"latest\"");
            return assign(&Settings::release, release);
        }
        if (key == "extensions") {
            std::vector<std::string> extensions = stringsOf(value);
            for (std::string& extension : extensions) {
                extension = '.' + extension.substr(std::min(extension.find_first_not_of("*."), extension.size()));
                if (extension.size() == 1) throw WrongValue("each must be an extension, such as \".hlsl\"");
            }
            return append(&Settings::extensions, extensions);
        }
        if (key.starts_with("includeMappings.")) {
            std::string start = key.substr(key.find('.') + 1);
            while (start.size() > 1 && start.ends_with('/')) start.pop_back();
            return [mapping = std::pair(start, joinPath(origin_.folder, expanded(stringOf(value))))](
                       Settings& settings, const std::string&) {
                // Of two that both fit, the longer is meant.
                auto& all = settings.includeMappings;
                const auto isNoLonger = [&](const auto& other) { return other.first.size() <= mapping.first.size(); };
                all.insert(std::ranges::find_if(all, isNoLonger), mapping);
            };
        }
        if (key == "conformances") return append(&Settings::conformances, stringsOf(value));
        if (key == "targets") {
            std::vector<Target> targets;
            for (const std::string& name : stringsOf(value)) {
                const std::optional<Target> target = parseTarget(name);
                if (!target) throw WrongValue("'" + name + "' is not a target");
                targets.push_back(*target);
            }
            return append(&Settings::targets, targets);
        }
        if (key == "targetProfile") {
            const std::string text = stringOf(value);
            if (const auto unknown = text.empty() ? std::nullopt : Settings().setTargetProfile(text))
                throw WrongValue("'" + *unknown + "' is not a profile or a capability");
            return [text](Settings& settings, const std::string&) { settings.setTargetProfile(text); };
        }
        if (key == "capabilities") {
            Settings named;
            for (const std::string& text : stringsOf(value)) {
                if (const auto unknown = named.addCapabilities(text))
                    throw WrongValue("'" + *unknown + "' is not a capability");
            }
            return append(&Settings::capabilities, named.capabilities);
        }
        if (key == "matrixLayout") {
            if (value != "row" && value != "column") throw WrongValue("it must be row or column");
            return assign(&Settings::matrixLayout, value == "row" ? MatrixLayout::RowMajor : MatrixLayout::ColumnMajor);
        }
        if (key == "exclude") {
            return [patterns = patternsOf(value)](Settings& settings, const std::string& path) {
                settings.isExcluded = selects(patterns, path).value_or(settings.isExcluded);
            };
        }
        if (key.starts_with("diagnostics.")) {
            const std::string code = key.substr(key.find('.') + 1);
            const std::string level = stringOf(value);
            if (!Settings().setSeverity(code, level)) throw WrongValue("it must be off, note, warning or error");
            return [code, level](Settings& settings, const std::string&) { settings.setSeverity(code, level); };
        }
        return nullptr;
    }

    template <typename Member, typename Value>
    static SettingsChange assign(Member Settings::* member, Value value) {
        return [member, value](Settings& settings, const std::string&) { settings.*member = value; };
    }

    template <typename Item>
    static SettingsChange append(std::vector<Item> Settings::* member, const std::vector<Item>& items) {
        return [member, items](Settings& settings, const std::string&) {
            std::vector<Item>& all = settings.*member;
            for (const Item& item : items) {
                if (std::find(all.begin(), all.end(), item) == all.end()) all.push_back(item);
            }
        };
    }

    std::vector<PathPattern> patternsOf(const Json& value) const {
        std::vector<PathPattern> patterns;
        try {
            for (const std::string& text : stringsOf(value)) patterns.emplace_back(expanded(text), origin_.folder);
        } catch (const PatternError& error) {
            throw WrongValue(error.what());
        }
        return patterns;
    }

    std::string styleOf(const Json& value) const {
        const std::string prefix = "file:";
        const std::string style(trimmed(stringOf(value)));
        return style.starts_with(prefix) ? prefix + joinPath(origin_.folder, expanded(style.substr(prefix.size())))
                                         : style;
    }

    std::string expanded(std::string path) const {
        constexpr std::string_view variable = "${workspaceFolder}";
        if (const size_t at = path.find(variable); at != std::string::npos) {
            path.replace(at, variable.size(), origin_.workspaceFolder);
        }
        if (path.find_first_of("\b\f\n\r\t") != std::string::npos)
            throw WrongValue(fmt::format("a path holds a tab or another control character; {}", backslashAdvice));
        if (path.starts_with("~/") || path.starts_with("~\\")) path.replace(0, 1, homeFolder());
        return path;
    }

    std::string_view text_;
    const SettingsOrigin& origin_;
    SettingsLayer& layer_;
};

}  // namespace

void Settings::define(const std::string& macro) {
    const auto nameOf = [](std::string_view text) { return trimmed(text.substr(0, text.find('='))); };
    std::erase_if(macros, [&](const std::string& other) { return nameOf(other) == nameOf(macro); });
    if (!nameOf(macro).empty()) macros.push_back(macro);
}

std::optional<std::string> Settings::setTargetProfile(std::string_view text) {
    const std::string_view name = text.substr(0, text.find('+'));
    if (!pipeline::isTargetProfile(name)) return std::string(name);
    targetProfile = name;
    return name.size() < text.size() ? addCapabilities(text.substr(name.size() + 1)) : std::nullopt;
}

std::optional<std::string> Settings::addCapabilities(std::string_view text) {
    if (text.empty()) return std::string();
    for (const std::string_view name : split(text, '+')) {
        if (!pipeline::isCapability(name)) return std::string(name);
        capabilities.emplace_back(name);
    }
    return std::nullopt;
}

void Settings::addSearchPaths(const std::vector<std::string>& paths) {
    searchPaths.insert(searchPaths.begin(), paths.begin(), paths.end());
}

bool Settings::setSeverity(std::string code, std::string_view level) {
    if (code.find_first_not_of("0123456789") == std::string::npos) code.insert(0, "E");
    if (level == "off") {
        severities[code] = std::nullopt;
    } else if (level == "note") {
        severities[code] = Severity::Note;
    } else if (level == "warning") {
        severities[code] = Severity::Warning;
    } else if (level == "error") {
        severities[code] = Severity::Error;
    } else {
        return false;
    }
    return true;
}

SettingsLayer parseSettings(std::string_view text, const SettingsOrigin& origin) {
    SettingsLayer layer;
    if (trimmed(text).empty()) return layer;
    const auto fail = [&](size_t byte, std::string_view reason) {
        const auto end = static_cast<uint32_t>(std::clamp<size_t>(byte, 1, text.size()));
        layer.problems.push_back({Diagnostics().report({}, diag::brokenSettings, reason), end - 1, end});
    };
    if (const std::string_view encoding = syntax::wideEncodingOf(text); !encoding.empty()) {
        fail(0, fmt::format("it is encoded in {}; save it as UTF-8", encoding));
        return layer;
    }
    const auto limitDepth = [](int depth, Json::parse_event_t, Json&) {
        if (depth > depthLimit) throw WrongValue("it is nested too deeply");
        return true;
    };
    try {
        layer.changes =
            Reader(text, origin, layer).read(Json::parse(withoutTrailingCommas(text), limitDepth, true, true));
    } catch (const Json::parse_error& error) {
        const std::string_view reason = error.what();
        const bool isEscape = reason.find("after backslash") != std::string_view::npos ||
                              reason.find("4 hex digits") != std::string_view::npos;
        fail(error.byte, isEscape ? backslashAdvice : reason.substr(reason.find(": ") + 2));
    } catch (const Json::exception& error) {
        fail(0, error.what());
    } catch (const WrongValue& error) {
        fail(0, error.what());
    }
    return layer;
}

}  // namespace slanglens::server
