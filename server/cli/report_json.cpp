// The formats that are JSON: our own, and SARIF 2.1.0.
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/paths.h"
#include "protocol/uri.h"
#include "server/cli/report.h"
#include "server/cli/wordings.h"
#include "server/features/document.h"
#include "server/system/files.h"
#include "server/system/text.h"
#include "server/system/version.h"

namespace slanglens::server {
namespace {

using Json = nlohmann::json;

std::string dumped(const Json& value) { return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

Json withPlace(const Place& place, const std::string& message) {
    return {{"file", place.file},       {"line", place.line},           {"column", place.column},
            {"endLine", place.endLine}, {"endColumn", place.endColumn}, {"message", message}};
}

Json sarifLocation(const Place& place, const std::string& root) {
    const std::string path = pathFrom(root, place);
    Json artifact;
    if (isAbsolutePath(path)) {
        artifact["uri"] = protocol::uriOfPath(path);
    } else {
        artifact = {{"uri", protocol::percentEncoded(path)}, {"uriBaseId", "%SRCROOT%"}};
    }
    const Json region = {{"startLine", place.line},
                         {"startColumn", place.column},
                         {"endLine", place.endLine},
                         {"endColumn", place.endColumn}};
    return {{"physicalLocation", {{"artifactLocation", artifact}, {"region", region}}}};
}

/// In a SARIF message, brackets make links and braces make placeholders.
Json sarifMessage(std::string_view message) {
    std::string text;
    for (const char c : message) {
        if (c == '[' || c == ']') text += '\\';
        if (c == '{' || c == '}') text += c;
        text += c;
    }
    return {{"text", text}};
}

Json sarifRule(const DiagnosticKind& kind) {
    // GitHub takes 1024 characters, and each may be doubled.
    const auto description = [](std::string_view text) {
        return sarifMessage(text.substr(0, bytesOfUnits(text, 512, Encoding::Utf32)));
    };
    std::vector<std::string> messages;
    for (const Wording& wording : std::ranges::equal_range(allWordings(), kind.code, {}, &Wording::code))
        messages.emplace_back(wording.message);
    // The shortest is the most general.
    std::ranges::stable_sort(messages, {}, &std::string::size);
    std::string title = messages.empty() ? std::string(kind.code) : messages.front();
    if (messages.size() > 1)
        title += fmt::format(" (or {} with this code)", counted(messages.size() - 1, "other problem"));
    const std::string help = fmt::format(
        "{0} is {1}. It is reported as:\n\n{2}\n\nEach result's message names the cause. To change the level, set "
        "\"{0}\" to off, note, warning or error under \"slanglens.diagnostics\" in slangdconfig.json.",
        kind.code, kind.code.starts_with('E') ? "also slangc's number for this problem" : "a check of slanglens's own",
        joined(messages, "\n"));
    return {{"id", kind.code},
            {"shortDescription", description(title)},
            {"fullDescription", description(fmt::format("{}: {}", kind.code, joined(messages, " | ")))},
            {"help", sarifMessage(help)},
            {"defaultConfiguration", {{"level", severityName(kind.severity)}}}};
}

/// By these GitHub follows a result when lines move. Its upload action computes the same ones, and warns of others:
/// a polynomial hash of the 100 characters from the line's start that are not blanks, and a count of equal hashes.
std::vector<std::string> lineFingerprints(const std::string& path) {
    const std::string text = readText(path).value_or("");
    std::vector<uint16_t> characters;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == ' ' || text[at] == '\t' || (text[at] == '\r' && text[at + 1] == '\n')) continue;
        characters.push_back(text[at] == '\r' ? '\n' : static_cast<unsigned char>(text[at]));
    }
    characters.push_back(UINT16_MAX);
    std::vector<std::string> fingerprints;
    std::map<uint64_t, size_t> counts;
    for (size_t start = 0; start < characters.size(); ++start) {
        if (start > 0 && characters[start - 1] != '\n') continue;
        uint64_t hash = 0;
        for (size_t at = start; at < start + 100; ++at)
            hash = hash * 37 + (at < characters.size() ? characters[at] : 0);
        fingerprints.push_back(fmt::format("{:x}:{}", hash, ++counts[hash]));
    }
    return fingerprints;
}

}  // namespace

std::string asJson(const std::vector<Finding>& findings) {
    Json list = Json::array();
    for (const Finding& finding : findings) {
        Json item = withPlace(finding.place, finding.message);
        item["severity"] = severityName(finding.severity);
        item["code"] = finding.kind->code;
        item["related"] = Json::array();
        for (const Finding::Related& related : finding.related) {
            item["related"].push_back(
                withPlace(related.place.file.empty() ? finding.place : related.place, related.message));
        }
        list.push_back(std::move(item));
    }
    return dumped(list);
}

std::string asSarif(const std::vector<Finding>& findings) {
    Json results = Json::array();
    Json rules = Json::array();
    const std::string root = repositoryOf(findings);
    std::map<std::string_view, size_t> ruleIndices;
    std::map<std::string, std::vector<std::string>> fingerprints;
    for (const Finding& finding : findings) {
        const auto [rule, isNewRule] = ruleIndices.try_emplace(finding.kind->code, rules.size());
        if (isNewRule) rules.push_back(sarifRule(*finding.kind));
        const auto [lines, isNewFile] = fingerprints.try_emplace(finding.place.file);
        if (isNewFile) lines->second = lineFingerprints(finding.place.file);
        const std::string& fingerprint = lines->second[std::min<size_t>(finding.place.line, lines->second.size()) - 1];
        Json result = {{"ruleId", finding.kind->code},
                       {"ruleIndex", rule->second},
                       {"level", severityName(finding.severity)},
                       {"message", sarifMessage(finding.message)},
                       {"locations", Json::array({sarifLocation(finding.place, root)})},
                       {"partialFingerprints", {{"primaryLocationLineHash", fingerprint}}}};
        for (const Finding::Related& related : finding.related) {
            const bool hasFile = !related.place.file.empty() && !isBuiltinPath(related.place.file);
            Json location = sarifLocation(hasFile ? related.place : finding.place, root);
            location["id"] = result["relatedLocations"].size();
            location["message"] = sarifMessage(related.message);
            result["relatedLocations"].push_back(std::move(location));
        }
        results.push_back(std::move(result));
    }
    std::string rootUri = protocol::uriOfPath(root);
    if (!rootUri.ends_with('/')) rootUri += '/';
    const Json run = {{"tool", {{"driver", {{"name", "slanglens"}, {"version", version()}, {"rules", rules}}}}},
                      {"originalUriBaseIds", {{"%SRCROOT%", {{"uri", rootUri}}}}},
                      {"columnKind", "unicodeCodePoints"},
                      {"results", results}};
    return dumped({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({run})}});
}

}  // namespace slanglens::server
