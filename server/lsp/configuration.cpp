#include "server/lsp/configuration.h"

#include <algorithm>
#include <array>
#include <utility>

#include "protocol/uri.h"

namespace slanglens::server {
namespace {

constexpr std::array sections{"slang", "slanglens"};

/// Dotted keys alone, so that a later source replaces a setting however either spells it.
void flattenInto(Json& flat, const std::string& prefix, const Json& settings) {
    for (const auto& [name, value] : settings.items()) {
        const std::string key = prefix + name;
        if (value.is_object() && key != "slanglens.profiles") {
            flattenInto(flat, key + '.', value);
        } else if (!value.is_null() && key.starts_with("slang")) {
            flat[key] = value;
        }
    }
}

Json flattened(const Json& settings) {
    Json flat = Json::object();
    flattenInto(flat, "", settings);
    return flat;
}

}  // namespace

void ClientConfiguration::setInitial(const Json& settings) {
    if (settings.is_object()) initial_ = flattened(settings);
    apply();
}

void ClientConfiguration::setPushed(const Json& settings) {
    if (settings.is_object()) pushed_ = flattened(settings);
    apply();
}

bool ClientConfiguration::pull(const Snapshot& snapshot, std::function<void()> done) {
    if (!client_.can("workspace/configuration")) return false;
    std::vector<std::string> scopes;
    for (const auto& root : snapshot.roots) scopes.push_back(root.first);
    if (scopes.empty()) scopes.emplace_back();
    Json items;
    for (const std::string& scope : scopes) {
        for (const char* section : sections) {
            items.push_back({{"section", section}});
            if (!scope.empty()) items.back()["scopeUri"] = protocol::uriOfPath(snapshot.roots.at(scope));
        }
    }
    const auto receive = [this, scopes, done = std::move(done)](const std::optional<Json>& answers) {
        pulled_.clear();
        const size_t count =
            answers && answers->is_array() ? std::min(answers->size(), scopes.size() * sections.size()) : 0;
        for (size_t index = 0; index < count; ++index) {
            const Json& answer = (*answers)[index];
            if (!answer.is_object()) continue;
            flattenInto(pulled_[scopes[index / sections.size()]], std::string(sections[index % sections.size()]) + '.',
                        answer);
        }
        apply();
        done();
    };
    client_.connection.request("workspace/configuration", {{"items", items}}, receive);
    return true;
}

void ClientConfiguration::apply() {
    Json general = initial_;
    general.update(pushed_);
    std::map<std::string, std::string> texts;
    if (!general.empty()) texts[""] = general.dump();
    for (const auto& [scope, settings] : pulled_) {
        if (settings.is_null()) continue;
        Json merged = general;
        merged.update(settings);
        texts[scope] = merged.dump();
    }
    project_.setClientSettings(std::move(texts));
}

}  // namespace slanglens::server
