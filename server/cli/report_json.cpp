// The formats that are JSON: our own, and SARIF 2.1.0.
#include <nlohmann/json.hpp>
#include <set>

#include "protocol/uri.h"
#include "server/cli/report.h"
#include "server/system/files.h"
#include "server/system/paths.h"
#include "server/system/version.h"

namespace slanglens::server {
namespace {

using Json = nlohmann::json;

std::string dumped(const Json& value) { return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

Json withPlace(const Place& place, const std::string& message) {
    return {{"file", place.file},       {"line", place.line},           {"column", place.column},
            {"endLine", place.endLine}, {"endColumn", place.endColumn}, {"message", message}};
}

Json sarifLocation(const Place& place) {
    Json artifact;
    if (isAbsolutePath(place.file)) {
        artifact["uri"] = protocol::uriOfPath(place.file);
    } else {
        artifact = {{"uri", protocol::percentEncoded(place.file)}, {"uriBaseId", "%SRCROOT%"}};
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
    std::set<std::string_view> codes;
    for (const Finding& finding : findings) {
        if (codes.insert(finding.kind->code).second) {
            rules.push_back({{"id", finding.kind->code},
                             {"defaultConfiguration", {{"level", severityName(finding.kind->severity)}}}});
        }
        Json result = {{"ruleId", finding.kind->code},
                       {"level", severityName(finding.severity)},
                       {"message", sarifMessage(finding.message)},
                       {"locations", Json::array({sarifLocation(finding.place)})}};
        for (const Finding::Related& related : finding.related) {
            Json location = related.place.file.empty() ? Json::object() : sarifLocation(related.place);
            location["id"] = result["relatedLocations"].size();
            location["message"] = sarifMessage(related.message);
            result["relatedLocations"].push_back(std::move(location));
        }
        results.push_back(std::move(result));
    }
    std::string root = protocol::uriOfPath(currentFolder());
    if (!root.ends_with('/')) root += '/';
    const Json run = {{"tool", {{"driver", {{"name", "slanglens"}, {"version", version()}, {"rules", rules}}}}},
                      {"originalUriBaseIds", {{"%SRCROOT%", {{"uri", root}}}}},
                      {"columnKind", "unicodeCodePoints"},
                      {"results", results}};
    return dumped({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({run})}});
}

}  // namespace slanglens::server
