// A value is a list of scalars, its leaves. This says where each lies: in bytes, in cells, or in the engine's rows.
#pragma once

#include <unordered_map>
#include <vector>

#include "ir/type.h"
#include "layout/type_layout.h"

namespace slanglens::interp {

/// A scalar as a lane holds it. One of up to 32 bits is in the low half: a `half` as a `float`, a small integer
/// extended by its sign, and a `bool` as 0 or 1.
using Cell = uint64_t;

Cell cellOf(Scalar value);
Scalar scalarOf(ScalarKind kind, Cell cell);
constexpr bool isWide(ScalarKind kind) {
    return kind == ScalarKind::Double || kind == ScalarKind::Int64 || kind == ScalarKind::UInt64 ||
           kind == ScalarKind::IntPtr || kind == ScalarKind::UIntPtr;
}
/// A wide scalar takes two rows.
constexpr uint32_t rowsFor(ScalarKind kind) { return isWide(kind) ? 2 : 1; }

/// Of an array, a vector or a matrix. An unsized array gets a fixed number of elements.
uint32_t lengthOf(const ir::Type* type);

struct Leaf {
    /// An Address is a pointer or a `DescriptorHandle`. A Handle numbers a resource or a string, and has no bytes.
    enum class Role : uint8_t { Number, Address, Handle };

    ScalarKind kind;
    Role role;
    /// In the placement's unit; both count bytes for cells.
    uint32_t size;
    uint64_t offset;

    bool operator==(const Leaf&) const = default;
};

struct Placement {
    enum class Unit : uint8_t { Cells, Rows, Bytes };

    Unit unit = Unit::Cells;
    /// The rest is for bytes.
    layout::Rules rules = layout::Rules::Scalar;
    MatrixLayout matrices = MatrixLayout::RowMajor;
    /// For a row of a column-major matrix: the distance between its components.
    uint64_t componentStride = 0;
};

constexpr Placement inBytes(layout::Rules rules, MatrixLayout matrices) {
    return {Placement::Unit::Bytes, rules, matrices};
}

class Shapes {
public:
    explicit Shapes(bool doublePrecision) : doublePrecision_(doublePrecision) {}

    ScalarKind computedAs(ScalarKind kind) const {
        return doublePrecision_ && isFloat(kind) ? ScalarKind::Double : kind;
    }
    /// How a run holds memory that the program sees by these rules. Doubles do not fit where floats were, so double
    /// precision takes cells.
    Placement heldAs(layout::Rules rules, MatrixLayout matrices) const {
        return doublePrecision_ ? Placement() : inBytes(rules, matrices);
    }

    size_t leafCount(const ir::Type* type) { return extentOf(type).leaves; }
    /// The leaves before a field or an element.
    size_t firstLeafOf(const ir::Type* type, size_t index) { return partOf(type, {}, index).offset / sizeof(Cell); }
    /// Between two of them in an array.
    uint64_t strideOf(const ir::Type* type, const Placement& placement);

    struct Part {
        uint64_t offset;
        Placement placement;
    };
    /// A field, an element or a row. For the last two, any index will do.
    Part partOf(const ir::Type* type, const Placement& placement, size_t index);
    /// In the order of fields and elements; a matrix goes by rows.
    std::vector<Leaf> leavesOf(const ir::Type* type, const Placement& placement = {});
    /// Without the handles.
    std::vector<Leaf> dataOf(const ir::Type* type, const Placement& placement = {});

private:
    struct Extent {
        uint64_t leaves = 0;
        uint64_t rows = 0;

        uint64_t in(const Placement& placement) const {
            return placement.unit == Placement::Unit::Rows ? rows : leaves * sizeof(Cell);
        }
    };
    Extent extentOf(const ir::Type* type);
    /// Where each field starts, and then the end.
    const std::vector<Extent>& fieldsOf(const ir::Type* type);
    void addLeaves(const ir::Type* type, const Part& part, std::vector<Leaf>& leaves);

    bool doublePrecision_;
    std::unordered_map<const ir::Type*, std::vector<Extent>> fields_;
};

}  // namespace slanglens::interp
