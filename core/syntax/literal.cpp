#include "syntax/literal.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "base/diagnostics/syntax.h"
#include "base/letters.h"
#include "base/real_text.h"

namespace slanglens::syntax {
namespace {

constexpr unsigned notADigit = 99;

unsigned digitValue(char c) {
    if (c >= '0' && c <= '9') return static_cast<unsigned>(c - '0');
    const int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? static_cast<unsigned>(lower - 'a' + 10) : notADigit;
}

std::optional<ScalarKind> floatKindOf(std::string_view suffix) {
    const std::string lower = lowerCase(suffix);
    if (suffix.size() == 2 && (suffix[0] == lower[0]) != (suffix[1] == lower[1])) return std::nullopt;
    if (lower.empty() || lower == "f") return ScalarKind::Float;
    if (lower == "h" || lower == "hf" || lower == "fh") return ScalarKind::Half;
    if (lower == "l" || lower == "lf" || lower == "fl") return ScalarKind::Double;
    return std::nullopt;
}

/// A hexadecimal literal is cut, not rounded, to the digits that its type has.
double truncateTo(ScalarKind kind, double value) {
    if (kind == ScalarKind::Double || value == 0 || !std::isfinite(value)) return value;
    const int digits = kind == ScalarKind::Half ? 11 : 24;
    const int lowest = kind == ScalarKind::Half ? -24 : -149;
    const int unit = std::max(std::ilogb(value) - digits + 1, lowest);
    return std::ldexp(std::trunc(std::ldexp(value, -unit)), unit);
}

NumberValue readFloat(std::string_view text, bool isHex, SourceRange range, Diagnostics& diagnostics) {
    std::string digits(text.substr(isHex ? 2 : 0));
    std::erase(digits, '_');
    double real = 0;
    size_t length = digits.find("#INF");
    const bool isInfinity = length != std::string::npos;
    bool isOutOfRange = false;
    if (isInfinity) {
        real = std::numeric_limits<double>::infinity();
        length += 4;
    } else {
        const auto [end, error] = slanglens::from_chars(digits.data(), digits.data() + digits.size(), real,
                                                        isHex ? std::chars_format::hex : std::chars_format::general);
        length = static_cast<size_t>(end - digits.data());
        isOutOfRange = error == std::errc::result_out_of_range;
        if (isOutOfRange && digits.find('-') == std::string::npos) real = std::numeric_limits<double>::infinity();
    }
    const std::string_view suffix = std::string_view(digits).substr(length);
    const std::optional<ScalarKind> written = floatKindOf(suffix);
    if (!written) diagnostics.report(range, diag::badLiteralSuffix, suffix, "a floating-point");
    const ScalarKind kind = written.value_or(ScalarKind::Float);
    Scalar value = Scalar::ofReal(kind, isHex ? truncateTo(kind, real) : real);
    // Rounding to a double first could land on the midpoint of two floats.
    if (float direct = 0; kind == ScalarKind::Float && !isHex && !isInfinity &&
                          slanglens::from_chars(digits.data(), digits.data() + length, direct).ec == std::errc()) {
        value = Scalar::ofReal(kind, direct);
    }
    if (std::isinf(value.real()) && !isInfinity) {
        diagnostics.report(range, diag::floatTooLarge, text, scalarName(kind));
    } else if (value.real() == 0 && (real != 0 || isOutOfRange)) {
        diagnostics.report(range, diag::floatTooSmall, text, scalarName(kind));
    } else if (isHex && value.real() != real) {
        diagnostics.report(range, diag::floatLosesDigits, text, scalarName(kind));
    }
    return {value, !suffix.empty(), !isHex};
}

struct IntegerSuffix {
    bool isUnsigned = false;
    bool isLong = false;
    bool isPointerSized = false;
};

std::optional<IntegerSuffix> integerSuffixOf(std::string_view suffix) {
    const std::string lower = lowerCase(suffix);
    if (suffix.find("lL") != std::string_view::npos || suffix.find("Ll") != std::string_view::npos) return std::nullopt;
    std::string_view width = lower;
    IntegerSuffix result;
    result.isUnsigned = width.starts_with('u') || width.ends_with('u');
    if (result.isUnsigned) width = width.substr(width.starts_with('u') ? 1 : 0, width.size() - 1);
    result.isLong = width == "ll";
    result.isPointerSized = width == "z";
    if (!width.empty() && width != "l" && !result.isLong && !result.isPointerSized) return std::nullopt;
    return result;
}

/// The first type that holds the value, by the table in the language reference.
ScalarKind integerKindOf(uint64_t value, IntegerSuffix suffix, bool isDecimal, bool isNegated) {
    const uint64_t slack = isDecimal && isNegated ? 1 : 0;
    const bool fitsSigned64 = value <= uint64_t{INT64_MAX} + slack;
    if (suffix.isPointerSized) {
        return suffix.isUnsigned || (isDecimal && !fitsSigned64) ? ScalarKind::UIntPtr : ScalarKind::IntPtr;
    }
    if (suffix.isUnsigned) return value <= UINT32_MAX && !suffix.isLong ? ScalarKind::UInt32 : ScalarKind::UInt64;
    if (!suffix.isLong && value <= uint64_t{INT32_MAX} + slack) return ScalarKind::Int32;
    if (!suffix.isLong && !isDecimal && value <= UINT32_MAX) return ScalarKind::UInt32;
    return fitsSigned64 ? ScalarKind::Int64 : ScalarKind::UInt64;
}

NumberValue readInteger(std::string_view text, unsigned base, bool isNegated, SourceRange range,
                        Diagnostics& diagnostics) {
    if (base == 8) diagnostics.report(range, diag::octalLiteral, text);
    uint64_t value = 0;
    bool isTooLarge = false;
    bool hasBadDigit = false;
    size_t at = base == 16 || base == 2 ? 2 : 0;
    for (; at < text.size(); ++at) {
        if (text[at] == '_') continue;
        const unsigned digit = digitValue(text[at]);
        if (digit >= std::max(base, 10U)) break;
        if (digit >= base && !std::exchange(hasBadDigit, true))
            diagnostics.report(range, diag::badDigit, text[at], base);
        isTooLarge = isTooLarge || value > (UINT64_MAX - digit) / base;
        value = value * base + digit;
    }
    const std::string_view written = text.substr(at);
    const std::optional<IntegerSuffix> suffix = written.empty() ? IntegerSuffix() : integerSuffixOf(written);
    if (!suffix) diagnostics.report(range, diag::badLiteralSuffix, written, "an integer");
    const IntegerSuffix chosen = suffix.value_or(IntegerSuffix());
    const ScalarKind kind = integerKindOf(value, chosen, base == 10, isNegated);
    if (isTooLarge) {
        diagnostics.report(range, diag::integerTooLarge, text);
    } else if (base == 10 && isUnsignedInteger(kind) && !chosen.isUnsigned) {
        diagnostics.report(range, diag::integerIsUnsigned, text);
    }
    return {Scalar::ofInteger(kind, static_cast<int64_t>(value)), !written.empty(), base == 10};
}

struct Escape {
    uint32_t value = 0;
    bool isCodePoint = false;
};

/// Takes the escape sequence off the front of `rest`.
std::optional<Escape> takeEscape(std::string_view& rest, SourceRange range, Diagnostics& diagnostics) {
    const std::string_view whole = rest;
    const char letter = rest[1];
    rest.remove_prefix(2);
    const auto invalid = [&] {
        diagnostics.report(range, diag::badEscape, whole.substr(0, whole.size() - rest.size()));
        return std::nullopt;
    };
    constexpr std::string_view letters = "'\"\\?abfnrtv";
    constexpr std::string_view values = "'\"\\?\a\b\f\n\r\t\v";
    if (const size_t index = letters.find(letter); index != std::string_view::npos) {
        return Escape{static_cast<uint32_t>(values[index])};
    }
    const bool isOctal = digitValue(letter) < 8;
    const bool isCodePoint = letter == 'u' || letter == 'U';
    if (!isOctal && !isCodePoint && letter != 'x') return invalid();
    if (isOctal) rest = whole.substr(1);
    const bool hasBraces = (letter == 'x' || letter == 'u') && rest.starts_with('{');
    if (hasBraces) rest.remove_prefix(1);
    const size_t exact = isCodePoint && !hasBraces ? (letter == 'u' ? 4 : 8) : 0;
    const size_t most = isOctal ? 3 : exact != 0 ? exact : rest.size();
    const unsigned base = isOctal ? 8 : 16;
    uint64_t value = 0;
    size_t count = 0;
    for (; count < most && !rest.empty() && digitValue(rest[0]) < base; ++count) {
        if (value <= UINT32_MAX) value = value * base + digitValue(rest[0]);
        rest.remove_prefix(1);
    }
    if (exact != 0 && count != exact) {
        diagnostics.report(range, diag::badUnicodeEscape, letter, exact);
        return std::nullopt;
    }
    if (hasBraces && !rest.starts_with('}')) return invalid();
    if (hasBraces) rest.remove_prefix(1);
    if (count == 0 || value > UINT32_MAX) return invalid();
    return Escape{static_cast<uint32_t>(value), isCodePoint};
}

std::optional<uint32_t> takeCodePoint(std::string_view& rest) {
    const auto first = static_cast<unsigned char>(rest[0]);
    const size_t length = first < 0x80   ? 1
                          : first < 0xC2 ? 0
                          : first < 0xE0 ? 2
                          : first < 0xF0 ? 3
                          : first < 0xF5 ? 4
                                         : 0;
    if (length == 0 || length > rest.size()) return std::nullopt;
    uint32_t value = length == 1 ? first : first & (0x7FU >> length);
    for (size_t index = 1; index < length; ++index) {
        const auto next = static_cast<unsigned char>(rest[index]);
        if ((next & 0xC0) != 0x80) return std::nullopt;
        value = value << 6 | (next & 0x3FU);
    }
    rest.remove_prefix(length);
    return value;
}

void appendCodePoint(std::string& text, uint32_t value) {
    const int extra = value < 0x80 ? 0 : value < 0x800 ? 1 : value < 0x10000 ? 2 : 3;
    text.push_back(static_cast<char>(extra == 0 ? value : (0xFF80U >> extra) | (value >> (6 * extra))));
    for (int index = extra - 1; index >= 0; --index)
        text.push_back(static_cast<char>(0x80 | (value >> (6 * index) & 0x3F)));
}

}  // namespace

NumberValue readNumber(std::string_view text, bool isNegated, SourceRange range, Diagnostics& diagnostics) {
    const int second = text.size() > 1 && text[0] == '0' ? text[1] | 0x20 : 0;
    const unsigned base = second == 'x' ? 16 : second == 'b' ? 2 : second >= '0' && second <= '9' ? 8 : 10;
    if (text.find_first_of(base == 16 ? ".pP#" : ".eE#") != std::string_view::npos) {
        return readFloat(text, base == 16, range, diagnostics);
    }
    return readInteger(text, base, isNegated, range, diagnostics);
}

uint32_t readCharacter(std::string_view text, SourceRange range, Diagnostics& diagnostics) {
    std::string_view rest = text.substr(1, text.size() - 2);
    std::optional<uint32_t> value;
    if (rest.starts_with('\\')) {
        const std::optional<Escape> escape = takeEscape(rest, range, diagnostics);
        if (!escape) return 0;
        value = escape->value;
    } else if (!rest.empty()) {
        value = takeCodePoint(rest);
        if (!value) {
            diagnostics.report(range, diag::badUtf8);
            return 0;
        }
    }
    if (!value || !rest.empty()) diagnostics.report(range, diag::badCharacterLiteral);
    return value.value_or(0);
}

std::string readString(std::string_view text, SourceRange range, Diagnostics& diagnostics) {
    std::string result;
    if (text[0] == 'R') {
        const size_t open = text.find('(');
        result = text.substr(open + 1, text.size() - 2 * open - 1);
        std::erase(result, '\r');
        return result;
    }
    constexpr uint32_t lastCodePoint = 0x10FFFF;
    std::string_view rest = text.substr(1, text.size() - 2);
    while (!rest.empty()) {
        const std::string_view before = rest;
        if (rest[0] != '\\' || rest.size() == 1) {
            result.push_back(rest[0]);
            rest.remove_prefix(1);
        } else if (rest[1] == '\r' || rest[1] == '\n') {
            rest.remove_prefix(rest.starts_with("\\\r\n") ? 3 : 2);
        } else if (const std::optional<Escape> escape = takeEscape(rest, range, diagnostics)) {
            if (escape->value > (escape->isCodePoint ? lastCodePoint : 255)) {
                diagnostics.report(range, escape->isCodePoint ? diag::badEscape : diag::escapeTooLarge,
                                   before.substr(0, before.size() - rest.size()));
            } else if (escape->isCodePoint) {
                appendCodePoint(result, escape->value);
            } else {
                result.push_back(static_cast<char>(escape->value));
            }
        }
    }
    return result;
}

}  // namespace slanglens::syntax
