#include "sema/terms/shapes.h"

#include <algorithm>
#include <array>
#include <vector>

#include "sema/decls/terms.h"
#include "sema/types.h"

namespace slanglens::sema {
namespace {

using Fault = ShapeResult::Fault;
using Lengths = std::vector<const Term*>;

struct Form {
    std::string_view keyword;
    std::string_view argumentKinds;
};
constexpr std::array<Form, 4> forms{
    {{"__shapeConcat", "ppi"}, {"__shapePermute", "pp"}, {"__shapeReduce", "pi"}, {"__shapeSwap", "pii"}}};
constexpr auto firstOperation = static_cast<size_t>(ShapeOperation::Concat);

bool hasKnownRank(const Term* shape) {
    return shape->kind == TermKind::Pack && std::none_of(shape->arguments.begin(), shape->arguments.end(), isPackTerm);
}

ShapeResult concatenated(Program& program, Lengths lengths, const Term* other, size_t axis) {
    if (!hasKnownRank(other)) return {};
    if (other->arguments.size() != lengths.size()) return {nullptr, Fault::Ranks};
    for (size_t index = 0; index < lengths.size(); ++index) {
        if (index == axis || lengths[index] == (*other)[index]) continue;
        return {nullptr, integerValue(lengths[index]) && integerValue((*other)[index]) ? Fault::Lengths : Fault::None};
    }
    lengths[axis] = makeTerm(program, TermKind::Binary, std::array{lengths[axis], (*other)[axis]},
                             static_cast<uint8_t>(BinaryOp::Add));
    return {makeTerm(program, TermKind::Pack, lengths)};
}

}  // namespace

std::optional<ShapeOperation> shapeOperationNamed(std::string_view keyword) {
    for (size_t index = 0; index < forms.size(); ++index) {
        if (forms[index].keyword == keyword) return static_cast<ShapeOperation>(firstOperation + index);
    }
    return std::nullopt;
}

std::string_view spelling(ShapeOperation operation) {
    return forms[static_cast<size_t>(operation) - firstOperation].keyword;
}

std::string_view argumentKindsOf(ShapeOperation operation) {
    return forms[static_cast<size_t>(operation) - firstOperation].argumentKinds;
}

ShapeResult computeShape(Program& program, ShapeOperation operation, Terms arguments) {
    const bool permutes = operation == ShapeOperation::Permute;
    if (!hasKnownRank(arguments[0]) || (permutes && !hasKnownRank(arguments[1]))) return {};
    Lengths lengths(arguments[0]->arguments.begin(), arguments[0]->arguments.end());
    if (permutes && arguments[1]->arguments.size() != lengths.size()) return {nullptr, Fault::OrderLength};
    std::vector<size_t> axes;
    for (const Term* axis :
         permutes ? arguments[1]->arguments : arguments.subspan(argumentKindsOf(operation).find('i'))) {
        const std::optional<int64_t> value = integerValue(axis);
        if (!value) return {};
        if (static_cast<uint64_t>(*value) >= lengths.size())
            return {nullptr, permutes ? Fault::OrderAxis : Fault::Axis};
        axes.push_back(static_cast<size_t>(*value));
    }
    switch (operation) {
    case ShapeOperation::Concat: return concatenated(program, std::move(lengths), arguments[1], axes[0]);
    case ShapeOperation::Reduce: lengths[axes[0]] = makeInteger(program, 1); break;
    case ShapeOperation::Swap: std::swap(lengths[axes[0]], lengths[axes[1]]); break;
    case ShapeOperation::Permute:

        for (size_t index = 0; index < axes.size(); ++index) {
            if (std::count(axes.begin(), axes.end(), index) != 1) return {nullptr, Fault::OrderRepeats};
            lengths[index] = (*arguments[0])[axes[index]];
        }
    }
    return {makeTerm(program, TermKind::Pack, lengths)};
}

}  // namespace slanglens::sema
