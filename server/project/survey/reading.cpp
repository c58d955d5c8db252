#include "server/project/survey/reading.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "base/activity.h"
#include "base/paths.h"
#include "server/system/files.h"
#include "server/system/text.h"
#include "syntax/declared_names.h"
#include "syntax/lexer.h"

namespace slanglens::server {
namespace {

using syntax::Token;
using syntax::TokenKind;

/// More than any project that we know has near its shaders, and few enough to read in a moment.
constexpr size_t mostHostFiles = 4000;
constexpr size_t mostHostBytes = size_t{1} << 20;
/// The rest of a longer shader is data, whose tokens could fill the memory.
constexpr size_t mostShaderBytes = size_t{4} << 20;
/// A longer file is read only if it has one of a few words.
constexpr size_t smallFileBytes = size_t{16} << 10;

enum class Language : uint8_t { None, CMake, Script, CompileCommands, Packages, Hash, Dashes, Braces, Lines };

bool isAmong(std::string_view word, std::string_view words) {
    for (size_t at = words.find(word); at != std::string_view::npos && !word.empty(); at = words.find(word, at + 1)) {
        if (words[at - 1] == ' ' && words[at + word.size()] == ' ') return true;
    }
    return false;
}

Language languageOf(std::string_view name) {
    const std::string_view extension = extensionOf(name);
    if (isAmong(extension, " .cpp .h .hpp .cc .cxx .c .hh .inl .cu .mm .cppm .ixx .rs .cs .java .zig "))
        return Language::Braces;
    if (isAmong(extension, " .js .mjs .ts .go .odin .swift .kt ")) return Language::Lines;
    if (extension == ".py" || isAmong(name, " meson.build SConstruct BUILD.bazel ")) return Language::Hash;
    if (extension == ".lua") return Language::Dashes;
    if (extension == ".cmake" || name == "CMakeLists.txt") return Language::CMake;
    if (isAmong(extension, " .sh .bat .cmd .ps1 .mk .yml .yaml ") || isAmong(name, " Makefile makefile justfile "))
        return Language::Script;
    if (name == "compile_commands.json") return Language::CompileCommands;
    if (extension == ".toml" || extension == ".xml" || isAmong(name, " vcpkg.json conanfile.txt "))
        return Language::Packages;
    return Language::None;
}

size_t depthOf(std::string_view path) { return static_cast<size_t>(std::ranges::count(path, '/')); }

std::vector<std::string> hostFilesOf(const FileTree& tree) {
    if (tree.writtenSources().empty()) return {};
    std::vector<std::string> paths =
        tree.filesNamed([](std::string_view name) { return languageOf(name) != Language::None; });
    if (paths.size() > mostHostFiles) {
        HashSet<std::string> withShaders;
        for (const std::string& shader : tree.writtenSources()) {
            std::string folder = parentPath(shader);
            while (isWithin(folder, tree.root()) && withShaders.insert(folder).second) folder = parentPath(folder);
        }
        // By the number of steps to a folder that has shaders below it, and then by how deep that one is.
        std::vector<std::tuple<size_t, size_t, std::string>> ranked;
        for (std::string& path : paths) {
            std::string folder = parentPath(path);
            while (!folder.empty() && !withShaders.contains(folder)) folder = parentPath(folder);
            ranked.emplace_back(depthOf(path) - depthOf(folder), SIZE_MAX - depthOf(folder), std::move(path));
        }
        std::ranges::sort(ranked);
        paths.resize(mostHostFiles);
        for (size_t index = 0; index < mostHostFiles; ++index) paths[index] = std::move(std::get<2>(ranked[index]));
    }
    std::ranges::sort(paths, {},
                      [](const std::string& path) { return std::pair(depthOf(path), std::string_view(path)); });
    return paths;
}

bool maySpeakOfShaders(std::string_view text) {
    constexpr std::array<std::string_view, 6> words{"slang", "Slang", "Define", "defines", "acros", "\"#define"};
    return text.size() <= smallFileBytes || std::ranges::any_of(words, [&](std::string_view word) {
               return std::search(text.begin(), text.end(),
                                  std::boyer_moore_horspool_searcher(word.begin(), word.end())) != text.end();
           });
}

HostFile readHost(const std::string& path, const std::string& root) {
    const Language language = languageOf(fileName(path));
    const size_t most = language == Language::CompileCommands ? mostSourceBytes : mostHostBytes;
    HostFile file{path, {}, {}};
    const std::string bytes = readFile(path, most).value_or("");
    const std::string_view text = std::string_view(bytes).substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    if (bytes.size() == most || !maySpeakOfShaders(text)) return file;
    switch (language) {
    case Language::CMake: file.clues = readCMake(text, parentPath(path), root); break;
    case Language::Script: file.clues = readScript(text); break;
    case Language::CompileCommands: file.clues = readCompileCommands(text); break;
    case Language::Hash: file.clues = readHostCode(text, {"#", true, true}); break;
    case Language::Dashes: file.clues = readHostCode(text, {"--", true, true}); break;
    case Language::Braces: file.clues = readHostCode(text, {"//", false, false}); break;
    case Language::Lines: file.clues = readHostCode(text, {"//", true, true}); break;
    case Language::Packages:
    case Language::None: break;
    }
    const bool isOfBuild = language == Language::CMake || language == Language::Script ||
                           language == Language::Packages || language == Language::Dashes || path.ends_with("build.rs");
    if (isOfBuild) file.release = findPinnedRelease(text);
    return file;
}

void readComment(std::string_view comment, std::vector<MacroClue>& mentions) {
    if (comment.find('=') == std::string_view::npos) return;
    for (std::string_view word : split(comment, ' ')) {
        if (word.starts_with("-D")) word.remove_prefix(2);
        const size_t equals = word.find('=');
        if (equals < word.size() - 1 && isWordCharacter(word[equals + 1]) &&
            syntax::looksLikeMacro(word.substr(0, equals)))
            mentions.push_back({std::string(word.substr(0, equals)), {}, 0});
    }
}

bool isOnlyInSlang(const Token& token, const Token& next) {
    return token.startsLine && (next.kind == TokenKind::Identifier || next.kind == TokenKind::String) &&
           isAmong(token.text.text(), " import __include implementing module func let extension typealias ");
}

ShaderFile readShader(const std::string& path, const HashSet<Name>& ofHosts, HashSet<Name>& declared) {
    ShaderFile file{path, {}, {}};
    const std::string text = readText(path, mostShaderBytes).value_or("");
    const std::vector<Token> tokens = syntax::lexWithComments(FileId::None, text);
    const bool isSlang = isSlangFile(path);
    HashSet<Name> seen;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        if (token.kind == TokenKind::LineComment)
            readComment(std::string_view(text).substr(token.range.begin, token.range.end - token.range.begin),
                        file.mentions);
        if (token.kind != TokenKind::Identifier) continue;
        if (token.text == "include" && at > 0 && tokens[at - 1].kind == TokenKind::Pound && at + 1 < tokens.size() &&
            tokens[at + 1].kind == TokenKind::String) {
            const std::string_view written = tokens[at + 1].text.text();
            file.includes.emplace_back(fileName(written.substr(1, written.size() - 2)));
        }
        if ((syntax::looksLikeMacro(token.text.text()) || ofHosts.contains(token.text)) &&
            seen.insert(token.text).second)
            file.macros.push_back(token.text);
        if (!isSlang && at + 1 < tokens.size() && isOnlyInSlang(token, tokens[at + 1])) file.isSurelySlang = true;
    }
    for (const Name name : syntax::declaredNames(tokens)) declared.insert(name);
    return file;
}

uint64_t stampOf(const FileTree& tree, const std::vector<std::string>& hosts) {
    uint64_t stamp = 0;
    for (const auto* paths : {&hosts, &tree.writtenSources()}) {
        for (const std::string& path : *paths) stamp = hashCombine(stamp, fileStamp(path));
    }
    return stamp;
}

}  // namespace

uint64_t stampOfProject(const FileTree& tree) { return stampOf(tree, hostFilesOf(tree)); }

Reading readProject(const FileTree& tree, const PathTest& mayRead) {
    Reading reading;
    const std::vector<std::string> hosts = hostFilesOf(tree);
    reading.stamp = stampOf(tree, hosts);
    HashSet<Name> ofHosts;
    for (const std::string& path : hosts) {
        if (!mayRead(path)) continue;
        const Activity activity("surveying", path);
        HostFile file = readHost(path, tree.root());
        const Clues& clues = file.clues;
        const auto note = [&](const std::vector<MacroClue>& macros) {
            for (const MacroClue& macro : macros) {
                if (!syntax::looksLikeMacro(macro.name)) ofHosts.insert(Name(macro.name));
            }
        };
        note(clues.macros);
        note(clues.mentions);
        for (const BuildClue& build : clues.builds) note(build.macros);
        if (file.release || !clues.builds.empty() || !clues.macros.empty() || !clues.mentions.empty() ||
            !clues.searchPaths.empty())
            reading.hosts.push_back(std::move(file));
    }
    // Headers that a shader shares with the host are found by the names that shaders include.
    std::vector<std::string> shaders = tree.writtenSources();
    HashSet<std::string> known(shaders.begin(), shaders.end());
    for (size_t next = 0; next < shaders.size(); ++next) {
        const std::string path = shaders[next];
        if (!mayRead(path)) continue;
        const Activity activity("surveying", path);
        reading.shaders.push_back(readShader(path, ofHosts, reading.declared));
        std::vector<std::string> headers;
        for (const std::string& name : std::exchange(reading.shaders.back().includes, {}))
            tree.findBySuffix(name, headers);
        for (std::string& header : headers) {
            if (known.insert(header).second) shaders.push_back(std::move(header));
        }
    }
    return reading;
}

}  // namespace slanglens::server
