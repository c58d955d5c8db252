// Command lines, and the build files that hold them.
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/letters.h"
#include "base/paths.h"
#include "server/project/file_tree.h"
#include "server/project/survey/clues.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using Words = std::vector<TextClue>;

bool isSpace(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

bool namesSlangc(const TextClue& word) {
    const std::string name = plainLetters(fileName(word.text));
    return !word.text.starts_with('-') && name.find("glslang") == std::string::npos &&
           name.find("slangc") != std::string::npos;
}

/// Splits text into commands and their words, without quotes and comments.
class WordReader {
public:
    WordReader(std::string_view text, bool isCMake) : text_(text), isCMake_(isCMake) {}

    /// Empty at the end.
    Words next() {
        Words words;
        for (int depth = 0; at_ < text_.size();) {
            const char c = text_[at_];
            if (c == '#') {
                at_ = std::min(text_.find('\n', at_), text_.size());
            } else if ((c == '\\' || c == '^') && isLastInLine()) {
                at_ = std::min(text_.find('\n', at_), text_.size() - 1);
                advance();
            } else if (isSpace(c) || isSeparator(c)) {
                advance();
                depth += c == '(' ? 1 : 0;
                const bool isEnd = isCMake_ ? c == ')' && --depth <= 0 : c == '\n' || !isSpace(c);
                if (isEnd && !words.empty()) break;
            } else {
                words.push_back(readWord());
            }
        }
        return words;
    }

private:
    bool isSeparator(char c) const { return isCMake_ ? c == '(' || c == ')' : c == ';' || c == '&' || c == '|'; }
    bool isLastInLine() const { return text_.substr(at_ + 1, 1) == "\n" || text_.substr(at_ + 1, 2) == "\r\n"; }
    void advance() { line_ += text_[at_++] == '\n' ? 1 : 0; }

    TextClue readWord() {
        TextClue word{{}, line_};
        for (char quote = 0; at_ < text_.size(); advance()) {
            const char c = text_[at_];
            if (quote == 0 ? isSpace(c) || isSeparator(c) : c == '\n' && !isCMake_) break;
            if (c == '\\' && text_.substr(at_ + 1, 1) == "\"") {
                word.text += text_[++at_];
            } else if (c == quote || (quote == 0 && (c == '"' || (c == '\'' && !isCMake_)))) {
                quote = c == quote ? '\0' : c;
            } else {
                word.text += c;
            }
        }
        return word;
    }

    std::string_view text_;
    bool isCMake_;
    size_t at_ = 0;
    uint32_t line_ = 1;
};

/// The variables of one file that have one value.
class Variables {
public:
    void set(const std::string& name, std::string value) {
        const auto [known, isNew] = values_.try_emplace(name, value);
        if (!isNew && known->second != value) forget(name);
    }
    void append(const std::string& name, const std::string& value) { values_[name] += ' ' + value; }
    void forget(const std::string& name) { values_[name] = "$"; }

    /// A variable that is a whole word may give several.
    Words expand(const Words& words) const {
        Words result;
        for (const TextClue& word : words) {
            const std::string text = expand(word.text);
            const bool isWhole = text != word.text && word.text.find_first_of("/=") == std::string::npos;
            for (const std::string_view part : isWhole ? split(text, ' ') : std::vector<std::string_view>{text}) {
                if (!part.empty()) result.push_back({std::string(part), word.line});
            }
        }
        return result;
    }

private:
    std::string expand(std::string text) const {
        constexpr size_t longest = 4096;
        for (size_t at = text.find_first_of("$%"); at != std::string::npos; at = text.find_first_of("$%", at)) {
            const bool isOpened = text[at + 1] == '{' || text[at + 1] == '(';
            const size_t begin = at + (isOpened ? 2 : 1);
            size_t end = begin;
            while (isWordCharacter(text[end])) ++end;
            const auto found = values_.find(text.substr(begin, end - begin));
            if (found == values_.end() || text.size() + found->second.size() > longest) {
                ++at;
                continue;
            }
            text.replace(at, end - at + (isOpened || text[at] == '%' ? 1 : 0), found->second);
            at += found->second.size();
        }
        return text;
    }

    std::map<std::string, std::string> values_;
};

std::string joinedFrom(const Words& words, size_t first) {
    std::string text;
    for (size_t at = first; at < words.size() && words[at].text != "CACHE"; ++at)
        text += (at == first ? "" : " ") + words[at].text;
    return text;
}

/// What follows the last part that is computed.
std::string knownEnd(std::string_view path) {
    const size_t computed = path.find_last_of("${}%*");
    const size_t slash = computed == std::string_view::npos ? computed : path.find_first_of("/\\", computed);
    if (computed != std::string_view::npos) path = slash == std::string_view::npos ? "" : path.substr(slash + 1);
    return std::string(path);
}

/// The flag's argument, joined to it or in the next word.
std::optional<std::string> argumentOf(const Words& words, size_t& at, std::string_view flag) {
    if (!words[at].text.starts_with(flag)) return std::nullopt;
    if (words[at].text.size() > flag.size()) return words[at].text.substr(flag.size());
    return at + 1 < words.size() ? words[++at].text : "";
}

void readCommands(const Words& written, const Words& words, Clues& clues) {
    const bool runsSlangc = std::ranges::any_of(written, namesSlangc) || std::ranges::any_of(words, namesSlangc);
    // One `add_custom_command` may hold several.
    Words command;
    for (const TextClue& word : words) {
        if (word.text == "COMMAND" || word.text == "DEPENDS" || word.text == "COMMENT")
            readCommand(std::exchange(command, {}), runsSlangc, clues);
        command.push_back(word);
    }
    readCommand(command, runsSlangc, clues);
}

}  // namespace

bool containsIgnoringCase(std::string_view text, std::string_view lowerPart) {
    return !std::ranges::search(text, lowerPart, {}, lowerLetter).empty();
}

bool isComputed(std::string_view text) { return text.find_first_of("${%@") != std::string_view::npos; }

std::string shaderNamedBy(std::string_view word) { return isShaderSource(word) ? knownEnd(word) : ""; }

std::optional<MacroClue> readDefinition(std::string_view text, uint32_t line) {
    const size_t equals = text.find('=');
    MacroClue macro{std::string(text.substr(0, equals)), "", line};
    if (!isIdentifier(macro.name)) return std::nullopt;
    if (equals == std::string_view::npos) return macro;
    macro.value = text.substr(equals + 1);
    // What ends in `=` is about to have its value appended.
    if (macro.value->empty() || isComputed(*macro.value)) macro.value.reset();
    return macro;
}

void readCommand(const Words& words, bool runsSlangc, Clues& clues) {
    BuildClue build;
    build.runsSlangc = runsSlangc;
    bool isAboutShaders = runsSlangc;
    bool namesSomeShader = false;
    for (size_t at = 0; at < words.size(); ++at) {
        const auto& [word, line] = words[at];
        if (const auto definition = argumentOf(words, at, "-D")) {
            if (auto macro = readDefinition(*definition, line)) build.macros.push_back(std::move(*macro));
        } else if (const auto folder = argumentOf(words, at, "-I")) {
            if (std::string path = knownEnd(*folder); !path.empty()) build.searchPaths.push_back({path, line});
        } else if (word == "-std" && at + 1 < words.size()) {
            build.flags.push_back({"-std " + words[++at].text, line});
        } else if (word == "-unscoped-enum" || word == "-matrix-layout-row-major") {
            build.flags.push_back({word, line});
        } else if (word == "-o") {
            ++at;
        } else {
            if (std::string shader = shaderNamedBy(word); !shader.empty()) build.shaders.push_back(std::move(shader));
            namesSomeShader = namesSomeShader || word.ends_with(".slang");
            isAboutShaders = isAboutShaders || containsIgnoringCase(word, "shader") ||
                             (containsIgnoringCase(word, "slang") && !containsIgnoringCase(word, "glslang"));
        }
    }
    clues.shaders.insert(clues.shaders.end(), build.shaders.begin(), build.shaders.end());
    if (!isAboutShaders) {
        for (MacroClue& macro : build.macros) clues.mentions.push_back({std::move(macro.name), {}, macro.line});
        return;
    }
    clues.searchPaths.insert(clues.searchPaths.end(), build.searchPaths.begin(), build.searchPaths.end());
    const auto isGoal = [](const TextClue& word) { return word.text == "-target" || word.text == "-o"; };
    const bool hasOptions = !build.macros.empty() || !build.flags.empty() || !build.searchPaths.empty();
    // A plain command is a variant too, beside one with macros.
    const bool compiles = runsSlangc && std::ranges::any_of(words, isGoal);
    if ((runsSlangc || namesSomeShader) && (hasOptions || (compiles && !build.shaders.empty())) &&
        (compiles || !build.shaders.empty())) {
        clues.builds.push_back(std::move(build));
    } else {
        clues.macros.insert(clues.macros.end(), build.macros.begin(), build.macros.end());
    }
}

Clues readCMake(std::string_view text, const std::string& folder, const std::string& root) {
    Clues clues;
    Variables variables;
    for (const char* name : {"CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR"}) variables.set(name, folder);
    for (const char* name : {"CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR"}) variables.set(name, root);
    int conditions = 0;
    WordReader reader(text, true);
    for (Words written = reader.next(); !written.empty(); written = reader.next()) {
        const std::string command = lowerCase(written.front().text);
        conditions += command == "if" ? 1 : command == "endif" ? -1 : 0;
        const Words words = variables.expand(written);
        if (command == "set" && words.size() > 1) {
            conditions > 0 ? variables.forget(words[1].text) : variables.set(words[1].text, joinedFrom(words, 2));
        } else if (command == "list" && words.size() > 2 && words[1].text == "APPEND" && conditions == 0) {
            variables.append(words[2].text, joinedFrom(words, 3));
        }
        readCommands(written, words, clues);
    }
    return clues;
}

Clues readScript(std::string_view text) {
    Clues clues;
    Variables variables;
    WordReader reader(text, false);
    for (Words written = reader.next(); !written.empty(); written = reader.next()) {
        if (equalsIgnoringCase(written.front().text, "rem")) continue;
        if (written.size() > 1 && (written[0].text == "export" || equalsIgnoringCase(written[0].text, "set")))
            written.erase(written.begin());
        Words words = variables.expand(written);
        if (words.empty()) continue;
        const size_t equals = words[0].text.find('=');
        const std::string name = words[0].text.substr(0, equals);
        const std::string_view sign = words.size() > 1 ? std::string_view(words[1].text) : "";
        if (isIdentifier(name) && equals != std::string::npos) {
            const std::string value = joinedFrom(words, 0).substr(equals + 1);
            variables.set(name, value);
            // Its flags count even if the command that takes them is in another file.
            const uint32_t line = words[0].line;
            words = {{name, line}};
            for (const std::string_view part : split(value, ' ')) words.push_back({std::string(part), line});
        } else if (isIdentifier(name) && sign == "+=") {
            variables.append(name, joinedFrom(words, 2));
        } else if (isIdentifier(name) && (sign == "=" || sign == ":=" || sign == "?=")) {
            variables.set(name, joinedFrom(words, 2));
        }
        readCommands(written, words, clues);
    }
    return clues;
}

Clues readCompileCommands(std::string_view text) {
    using Json = nlohmann::json;
    Clues clues;
    if (text.find("slang") == std::string_view::npos) return clues;
    constexpr int deepest = 4;
    const Json entries =
        Json::parse(text, [](int depth, Json::parse_event_t, Json&) { return depth <= deepest; }, false);
    for (const Json& entry : entries.is_array() ? entries : Json::array()) {
        const auto member = [&](const char* key) { return entry.contains(key) ? entry[key] : Json(); };
        const auto textOf = [](const Json& value) { return value.is_string() ? value.get<std::string>() : ""; };
        const std::string command = textOf(member("command"));
        Words words = WordReader(command, false).next();
        for (const Json& argument : member("arguments")) words.push_back({textOf(argument), 0});
        if (std::ranges::none_of(words, namesSlangc)) continue;
        const std::string folder = textOf(member("directory"));
        words.push_back({textOf(member("file")), 0});
        for (size_t at = 0; at < words.size(); ++at) {
            std::string& word = words[at].text;
            words[at].line = 0;
            if (!isAbsolutePath(folder)) continue;
            if (isShaderSource(word) || (at > 0 && words[at - 1].text == "-I")) word = joinPath(folder, word);
            if (word.starts_with("-I") && word.size() > 2) word = "-I" + joinPath(folder, word.substr(2));
        }
        readCommand(words, true, clues);
    }
    return clues;
}

std::optional<std::pair<Release, uint32_t>> findPinnedRelease(std::string_view text) {
    const std::string lower = lowerCase(text);
    const std::vector<std::string_view> lines = split(lower, '\n');
    size_t lastRepository = SIZE_MAX;
    for (size_t number = 0; number < lines.size(); ++number) {
        std::string_view line = trimmed(lines[number]);
        if (line.starts_with('#') || line.starts_with("//") || line.starts_with("--")) continue;
        if (line.find("shader-slang/slang.git") != std::string_view::npos || line.ends_with("shader-slang/slang") ||
            (line.find("\"name\"") != std::string_view::npos &&
             line.find("\"shader-slang\"") != std::string_view::npos))
            lastRepository = number;
        size_t name = line.find("slang");
        while (name != std::string_view::npos && name > 1 && line.substr(name - 2, 2) == "gl")
            name = line.find("slang", name + 1);
        const bool isVersion = line.starts_with("git_tag") || line.starts_with("\"version");
        if (isVersion && lastRepository != SIZE_MAX && number - lastRepository <= 2) name = 0;
        if (name == std::string_view::npos) continue;
        constexpr size_t farthest = 48;
        line = line.substr(name);
        const size_t begin = line.find("202");
        // A lower bound or an example pins nothing.
        if (begin > farthest || line.substr(0, begin).find_first_of(">,") != std::string_view::npos) continue;
        line = line.substr(begin);
        if (const auto release = parseRelease(line.substr(0, line.find_first_not_of("0123456789."))))
            return std::pair(*release, static_cast<uint32_t>(number + 1));
    }
    return std::nullopt;
}

}  // namespace slanglens::server
