// JSON's punctuation, escapes and indentation.
#include "layout/json_text.h"

#include <fmt/core.h>

namespace slanglens::layout {
namespace {

constexpr size_t longestLine = 80;

std::string enclosed(char open, const std::vector<std::string>& items, char close) {
    std::string line;
    for (const std::string& item : items) line += (line.empty() ? "" : ", ") + item;
    if (line.size() <= longestLine && line.find('\n') == std::string::npos) return open + line + close;
    std::string lines(1, open);
    for (const std::string& item : items) {
        lines += &item == items.data() ? "\n    " : ",\n    ";
        for (const char letter : item) {
            lines += letter;
            if (letter == '\n') lines += "    ";
        }
    }
    return lines + '\n' + close;
}

}  // namespace

std::string jsonString(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        const bool needsEscape = letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ';
        result += needsEscape ? fmt::format("\\u{:04x}", static_cast<int>(letter)) : std::string(1, letter);
    }
    return result + '"';
}

JsonObject& JsonObject::add(std::string_view key, const std::string& value) {
    members_.push_back(jsonString(key) + ": " + value);
    return *this;
}

JsonObject& JsonObject::text(std::string_view key, std::string_view value) { return add(key, jsonString(value)); }

JsonObject& JsonObject::objects(std::string_view key, const std::vector<JsonObject>& values) {
    std::vector<std::string> items;
    items.reserve(values.size());
    for (const JsonObject& value : values) items.push_back(value.str());
    return array(key, items);
}

JsonObject& JsonObject::numbers(std::string_view key, const std::vector<uint64_t>& values) {
    std::vector<std::string> items;
    items.reserve(values.size());
    for (const uint64_t value : values) items.push_back(std::to_string(value));
    return array(key, items);
}

JsonObject& JsonObject::array(std::string_view key, const std::vector<std::string>& items) {
    return add(key, enclosed('[', items, ']'));
}

std::string JsonObject::str() const { return enclosed('{', members_, '}'); }

}  // namespace slanglens::layout
