#include "sema/exprs/swizzles.h"

#include <algorithm>
#include <charconv>

#include "sema/exprs/numeric.h"
#include "sema/exprs/packs.h"

namespace slanglens::sema::exprs {
namespace {

using Indices = std::vector<uint8_t>;

bool isBelow(int64_t index, const Term* size) { return index < integerValue(size).value_or(index + 1); }

Indices vectorIndices(std::string_view text, const Term* length) {
    Indices indices;
    for (const char letter : text) {
        const size_t position = std::string_view("xyzwrgba").find(letter);
        if (position == std::string_view::npos || text.size() > 4) return {};
        const auto index = static_cast<uint8_t>(position % 4);
        if (length == nullptr ? index != 0 : !isBelow(index, length)) return {};
        indices.push_back(index);
    }
    return indices;
}

/// `_m00_m11` counts from zero, and `_11_22` from one.
Indices matrixIndices(std::string_view text, const Shape& shape) {
    Indices indices;
    const bool fromZero = text.starts_with("_m");
    while (!text.empty()) {
        if (text.starts_with("_m") != fromZero) return {};
        const size_t digits = fromZero ? 2 : 1;
        if (text[0] != '_' || text.size() < digits + 2 || indices.size() == 4) return {};
        const int row = text[digits] - (fromZero ? '0' : '1');
        const int column = text[digits + 1] - (fromZero ? '0' : '1');
        if (row < 0 || row > 3 || column < 0 || column > 3) return {};
        if (!isBelow(row, shape.rows) || !isBelow(column, shape.columns)) return {};
        indices.push_back(static_cast<uint8_t>(4 * row + column));
        text.remove_prefix(digits + 2);
    }
    return indices;
}

Indices tupleIndices(std::string_view text, size_t count) {
    Indices indices;
    while (!text.empty()) {
        uint8_t index = 0;
        const auto [end, problem] = std::from_chars(text.data() + 1, text.data() + text.size(), index);
        if (text[0] != '_' || problem != std::errc() || index >= count) return {};
        indices.push_back(index);
        text.remove_prefix(static_cast<size_t>(end - text.data()));
    }
    return indices;
}

bool hasRepeats(Indices indices) {
    std::sort(indices.begin(), indices.end());
    return std::adjacent_find(indices.begin(), indices.end()) != indices.end();
}

/// The elements before the first run of unknown length.
Terms leadingElements(const Term* pack) {
    if (pack->kind != TermKind::Pack) return {};
    const auto end = std::find_if(pack->arguments.begin(), pack->arguments.end(), isPackTerm);
    return {pack->arguments.begin(), end};
}

}  // namespace

const Expr* trySwizzle(Context& context, const Expr* base, Name name, SourceRange range) {
    Indices indices;
    Type type = nullptr;
    if (const Term* pack = packOf(base->type)) {
        const Terms elements = leadingElements(pack);
        indices = tupleIndices(name.text(), elements.size());
        if (indices.empty()) return nullptr;
        std::vector<Type> types;
        for (const uint8_t index : indices) types.push_back(elements[index]);
        type = types.size() == 1 ? types[0] : tupleType(context.program, types);
    } else {
        const Shape shape = shapeOf(base->type);
        indices = shape.isMatrix() ? matrixIndices(name.text(), shape) : vectorIndices(name.text(), shape.rows);
        // A vector of a generic length may have no such component.
        const bool isOpen = shape.isVector() && shape.rows->kind == TermKind::Parameter && !isInLibrary(context.site);
        const bool hasComponents = !shape.isScalar() || is(base->type, BuiltinType::Scalar) ||
                                   (isInLibrary(context.site) && isNumeric(context, base->type));
        if (indices.empty() || isOpen || !hasComponents) return nullptr;
        const auto count = static_cast<int64_t>(indices.size());
        type = count == 1 ? shape.component
                          : vectorType(context.program, shape.component, makeInteger(context.program, count));
    }
    Expr* swizzle = context.make(ExprKind::Swizzle, type, range, {base});
    swizzle->indices = context.unit.arena.copy(indices);
    swizzle->isMutable = base->isMutable && !hasRepeats(indices);
    return swizzle;
}

}  // namespace slanglens::sema::exprs
