#include "server/data/number_text.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "server/system/text.h"

namespace slanglens::server {
namespace {

template <typename T, typename... Base>
std::optional<T> whole(std::string_view text, Base... base) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<Scalar> plainNumber(std::string_view word) {
    const bool isHex = word.starts_with("0x") || word.starts_with("0X");
    if (const auto value = isHex ? whole<uint64_t>(word.substr(2), 16) : whole<uint64_t>(word))
        return Scalar::ofInteger(ScalarKind::UInt64, static_cast<int64_t>(*value));
    // Minus zero is a float.
    if (const auto value = whole<int64_t>(word); value && *value != 0)
        return Scalar::ofInteger(ScalarKind::Int64, *value);
    const std::string text(word);
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    return !text.empty() && *end == '\0' ? std::optional(Scalar::ofReal(ScalarKind::Double, value)) : std::nullopt;
}

void addWord(std::string_view word, std::vector<Scalar>& numbers) {
    if (word == "true" || word == "True" || word == "false" || word == "False")
        return numbers.push_back(Scalar::ofBool(word.size() == 4));
    if (word.starts_with('#') && (word.size() == 7 || word.size() == 9) && whole<uint32_t>(word.substr(1), 16)) {
        for (size_t at = 1; at < word.size(); at += 2)
            numbers.push_back(Scalar::ofReal(ScalarKind::Double, *whole<uint32_t>(word.substr(at, 2), 16) / 255.0));
        return;
    }
    std::optional<Scalar> number = plainNumber(word);
    if (!number) number = plainNumber(word.substr(0, word.find_last_not_of("fFhHlLuU") + 1));
    if (!number) throw DataError(fmt::format("'{}' is not a number", word));
    numbers.push_back(*number);
}

/// Such as `float3` or `Light`. A function's name would be a computation.
bool namesType(std::string_view word) {
    const std::string_view stem = word.substr(0, word.find_first_of("1234"));
    return isIdentifier(word) &&
           ((word[0] >= 'A' && word[0] <= 'Z') || stem == "float" || stem == "half" || stem == "double" ||
            stem == "int" || stem == "uint" || stem == "bool" || stem == "vec");
}

}  // namespace

std::vector<Scalar> parseNumbers(std::string_view text) {
    constexpr std::string_view separators = ", \t\r\n()[]{}";
    std::vector<Scalar> numbers;
    bool hasItem = false;
    for (size_t at = 0; at < text.size();) {
        const size_t end = std::min(text.find_first_of(separators, at), text.size());
        if (end == at) {
            if (text[at] == ',' && !std::exchange(hasItem, false))
                throw DataError("a number is missing before a comma");
            ++at;
            continue;
        }
        const std::string_view word = text.substr(at, end - at);
        at = end;
        if (text.substr(end).starts_with('(') && namesType(word)) continue;
        addWord(word, numbers);
        hasItem = true;
    }
    return numbers;
}

Shape parseShape(std::string_view text) {
    Shape shape;
    for (const std::string_view part : split(text, text.find('X') != std::string_view::npos ? 'X' : 'x')) {
        const std::optional<uint64_t> size = whole<uint64_t>(trimmed(part));
        if (!size) return {};
        shape.push_back(*size);
    }
    return shape;
}

Scalar convertExactly(Scalar value, ScalarKind kind, bool wraps) {
    const Scalar converted = convert(value, kind);
    if (!isInteger(kind) || converted.real() == value.real()) return converted;
    const double half = std::ldexp(1.0, static_cast<int>(bitWidth(kind)) - 1);
    if (wraps && std::trunc(value.real()) == value.real() && value.real() >= -half && value.real() < 2 * half)
        return converted;
    throw DataError(fmt::format("{} does not fit the type '{}'", value.toString(), scalarName(kind)));
}

}  // namespace slanglens::server
