// `std::from_chars` for all numbers. Before version 20, Clang's library has it only for integers.
#pragma once

#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>
#include <type_traits>

namespace slanglens {

#ifdef __cpp_lib_to_chars

using std::from_chars;

#else

template <typename T>
    requires std::is_integral_v<T>
std::from_chars_result from_chars(const char* first, const char* last, T& value) {
    return std::from_chars(first, last, value);
}

template <typename T>
    requires std::is_floating_point_v<T>
std::from_chars_result from_chars(const char* first, const char* last, T& value,
                                  std::chars_format format = std::chars_format::general) {
    // Unlike this, `strtod` takes blanks, a plus sign and the prefix `0x`.
    std::string text(first, last);
    if (text.empty() || text[0] == '+' || std::isspace(static_cast<unsigned char>(text[0])) != 0)
        return {first, std::errc::invalid_argument};
    text.resize(std::min(text.find_first_of("xX"), text.size()));
    const size_t sign = text.starts_with('-') ? 1 : 0;
    const size_t prefix = format == std::chars_format::hex ? 2 : 0;
    text.insert(sign, "0x", prefix);
    char* end = nullptr;
    errno = 0;
    const T read = std::is_same_v<T, float> ? std::strtof(text.c_str(), &end) : std::strtod(text.c_str(), &end);
    const auto length = static_cast<size_t>(end - text.c_str());
    if (length <= sign + prefix) return {first, std::errc::invalid_argument};
    if (errno == ERANGE && (read == 0 || std::isinf(read)))
        return {first + length - prefix, std::errc::result_out_of_range};
    value = read;
    return {first + length - prefix, std::errc()};
}

#endif

}  // namespace slanglens
