#include "server/features/values/value_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/cancellation.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using eval::Value;
using Recorded = debug::Value::Kind;

constexpr size_t briefLength = 56;
constexpr size_t mostParts = 4096;
constexpr std::string_view ellipsis = "…";

/// Those of one scalar over several values.
struct Bounds {
    std::optional<Scalar> low;
    std::optional<Scalar> high;
    bool hasNaN = false;

    static bool isLess(Scalar a, Scalar b) {
        if (isFloat(a.kind)) return a.real() < b.real();
        return isUnsignedInteger(a.kind) ? a.bits() < b.bits() : a.payload < b.payload;
    }

    void add(Scalar number) {
        if (std::isnan(number.real())) {
            hasNaN = true;
            return;
        }
        if (!low || isLess(number, *low)) low = number;
        if (!high || isLess(*high, number)) high = number;
    }
};

std::string numberText(Scalar number, bool isBrief) {
    if (!isBrief || !isFloat(number.kind) || !std::isfinite(number.real()))
        return toText(Value{.kind = Value::Kind::Number, .number = number});
    const double real = number.real() + 0.0;
    const bool isLong = std::abs(real) >= 1e3 && std::abs(real) < 1e7;
    return isLong ? fmt::format("{:.0f}", real) : fmt::format("{:.4g}", real);
}

std::string boundsText(const Bounds& bounds, bool isBrief) {
    if (!bounds.low || !bounds.high) return "nan";
    const std::string low = numberText(*bounds.low, isBrief);
    const std::string high = numberText(*bounds.high, isBrief);
    return (low == high ? low : low + " .. " + high) + (bounds.hasNaN ? " or nan" : "");
}

/// Spells each number out. It takes their bounds from the front of the list, if there is one.
void spell(Value& value, std::span<const Bounds>& bounds, bool isBrief) {
    for (Value& part : value.parts) spell(part, bounds, isBrief);
    if (value.kind != Value::Kind::Number) return;
    if (bounds.empty()) {
        if (value.spelling.empty()) value.spelling = numberText(value.number, isBrief);
        return;
    }
    const Bounds& own = bounds.front();
    bounds = bounds.subspan(1);
    if (value.spelling.empty() || own.low != own.high) value.spelling = boundsText(own, isBrief);
}

ValueText textWithin(const Value& value, std::span<const Bounds> bounds) {
    const auto write = [&](bool isBrief) {
        Value spelled = value;
        std::span<const Bounds> rest = bounds;
        spell(spelled, rest, isBrief);
        return toText(spelled);
    };
    return {clipped(write(true), briefLength), clipped(write(false), SIZE_MAX)};
}

/// Reads a value by its parts, up to `mostParts` of them.
class TreeReader {
public:
    explicit TreeReader(debug::Recording& recording) : recording_(recording) {}

    Value read(const debug::Value& value) {
        ++parts_;
        switch (value.kind) {
        case Recorded::Scalar: return number(value);
        case Recorded::Vector:
        case Recorded::Matrix: return withParts(value, {.kind = Value::Kind::List, .spelling = value.typeName});
        case Recorded::Array: return withParts(value, {.kind = Value::Kind::List});
        case Recorded::Struct: return withParts(value, {.kind = Value::Kind::Struct});
        // What a buffer holds now is not what it held then.
        case Recorded::Buffer: return {.spelling = value.typeName};
        case Recorded::Optional:
            isRegular = false;
            return value.partCount > 0 ? read(recording_.parts(value, 0, 1)[0]) : Value{.spelling = "none"};
        case Recorded::Pointer:
        case Recorded::Other: break;
        }
        isRegular = false;
        return {.spelling = recording_.text(value)};
    }

    /// Its numbers are the first of the value's scalars, and mean the same in any value of the type.
    bool isRegular = true;

private:
    Value number(const debug::Value& value) {
        isRegular &= value.bitCount == 0;
        const bool isEnum = value.source != nullptr && value.source->kind == ir::SourceType::Kind::Enum;
        return {.kind = Value::Kind::Number,
                .spelling = isEnum ? recording_.text(value) : "",
                .number = recording_.scalars(value).at(0)};
    }

    Value withParts(const debug::Value& value, Value whole) {
        if (value.kind == Recorded::Struct) isRegular &= value.partCount == value.type->fields.size();
        for (const debug::Value& part : recording_.parts(value, 0, mostParts + 1)) {
            // An interface value is read as what it holds.
            isRegular =
                isRegular && (value.kind < Recorded::Array || part.type == value.type->part(whole.parts.size()));
            const bool isFull = parts_ >= mostParts;
            whole.parts.push_back(isFull ? Value{.spelling = std::string(ellipsis)} : read(part));
            whole.parts.back().name = part.name;
            if (isFull) break;
        }
        return whole;
    }

    debug::Recording& recording_;
    size_t parts_ = 0;
};

}  // namespace

ValueText valueText(const Value& value) { return textWithin(value, {}); }

ValueText valueText(debug::Recording& recording, std::span<const debug::Value> values) {
    TreeReader reader(recording);
    const Value last = reader.read(values.back());
    if (values.size() == 1) return valueText(last);
    const interp::Values model = recording.scalars(values.back());
    std::vector<Bounds> bounds(model.size());
    bool areAlike = true;
    bool areSame = true;
    for (const debug::Value& value : values) {
        checkCancelled();
        const interp::Values scalars = recording.scalars(value);
        areAlike = areAlike && value.type == values.back().type;
        areSame = areSame && areAlike && scalars == model;
        for (size_t index = 0; areAlike && index < bounds.size(); ++index) bounds[index].add(scalars[index]);
    }
    if (areSame) return valueText(last);
    if (areAlike && reader.isRegular) return textWithin(last, bounds);
    const ValueText text = valueText(last);
    return {"at last " + text.brief, "at last " + text.whole};
}

std::string clipped(std::string_view text, size_t most) {
    std::string line;
    for (const char c : text) {
        const bool isBlank = static_cast<unsigned char>(c) <= ' ';
        if (!isBlank || !line.ends_with(' ')) line += isBlank ? ' ' : c;
    }
    if (countUnits(line, Encoding::Utf32) <= most) return line;
    line.resize(bytesOfUnits(line, most - 1, Encoding::Utf32));
    // A number that is cut short would read as another.
    if (const size_t blank = line.rfind(' '); blank != std::string::npos) line.resize(blank + 1);
    return line.append(ellipsis);
}

}  // namespace slanglens::server
