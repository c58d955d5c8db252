// A table with a row for each opcode that has some property.
#pragma once

#include <initializer_list>
#include <utility>

#include "base/diagnostic.h"
#include "ir/op.h"

namespace slanglens::ir {

/// It does not compile unless each opcode that `covers` picks has one row, and no other has any.
template <bool (*covers)(Op), typename Value = std::string_view>
class OpTable {
public:
    consteval OpTable(std::initializer_list<std::pair<Op, Value>> rows) {
        std::array<int, opCount> counts{};
        for (const auto& [op, value] : rows) {
            values_[indexOf(op)] = value;
            ++counts[indexOf(op)];
        }
        for (const Op op : allOps) {
            if (counts[indexOf(op)] != (covers(op) ? 1 : 0)) aRowIsMissingOrSpare();
        }
    }

    const Value& operator[](Op op) const {
        if (!covers(op)) throw InternalError(fmt::format("this table has no row for {}", opName(op)));
        return values_[indexOf(op)];
    }

private:
    /// Not `constexpr`, so that the compiler's error names it.
    static void aRowIsMissingOrSpare() {}

    std::array<Value, opCount> values_{};
};

}  // namespace slanglens::ir
