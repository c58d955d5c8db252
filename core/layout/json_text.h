// Writes JSON by putting texts together.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace slanglens::layout {

std::string jsonString(std::string_view text);

class JsonObject {
public:
    JsonObject& text(std::string_view key, std::string_view value);
    JsonObject& number(std::string_view key, uint64_t value) { return add(key, std::to_string(value)); }
    JsonObject& signedNumber(std::string_view key, int64_t value) { return add(key, std::to_string(value)); }
    JsonObject& flag(std::string_view key) { return add(key, "true"); }
    JsonObject& object(std::string_view key, const JsonObject& value) { return add(key, value.str()); }
    JsonObject& objects(std::string_view key, const std::vector<JsonObject>& values);
    JsonObject& numbers(std::string_view key, const std::vector<uint64_t>& values);
    /// Each is JSON already.
    JsonObject& array(std::string_view key, const std::vector<std::string>& items);

    /// On one line when it is short, and otherwise with a line for each member.
    std::string str() const;

private:
    JsonObject& add(std::string_view key, const std::string& value);

    std::vector<std::string> members_;
};

}  // namespace slanglens::layout
