// Reading a request's arguments, with a clear refusal for a wrong one.
#pragma once

#include <fmt/core.h>

#include "protocol/connection.h"
#include "server/features/document.h"

namespace slanglens::server::dap {

using protocol::Json;
using protocol::lookup;
using Words = std::vector<std::string>;

template <typename T>
constexpr const char* wantedForm = "in the form that the manual gives";
template <>
inline constexpr const char* wantedForm<std::string> = "a string";
template <>
inline constexpr const char* wantedForm<bool> = "true or false";
template <>
inline constexpr const char* wantedForm<uint32_t> = "a whole number from 0";
template <>
inline constexpr const char* wantedForm<Words> = "a list of strings";
template <>
inline constexpr const char* wantedForm<std::vector<Json>> = "a list";

/// `path` is as `lookup` takes it.
template <typename T>
T field(const Json& object, const char* path, T otherwise = {}) {
    const Json& value = lookup(object, path);
    if (value.is_null()) return otherwise;
    try {
        if (!std::is_same_v<T, uint32_t> || (value >= 0 && value <= UINT32_MAX)) return value.get<T>();
    } catch (const Json::exception&) {
        // The refusal below names the field, which the library's message does not.
    }
    throw Refusal(fmt::format("'{}' must be {}", path, wantedForm<T>));
}

}  // namespace slanglens::server::dap
