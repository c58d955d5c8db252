#include "lower/padding.h"

#include <algorithm>
#include <vector>

namespace slanglens::lower {
namespace {

using layout::Rules;

class Padder {
public:
    Padder(Context& context, Rules rules) : context_(context), module_(context.module), rules_(rules) {}

    /// As one of a sequence whose members start `stride` bytes apart.
    const ir::Type* element(const ir::Type* type, MatrixLayout matrices, uint64_t stride) {
        const ir::Type* inner = inside(type, matrices);
        return layout::strideOf(inner, Rules::Scalar, matrices) == stride ? inner : extend(inner, matrices, stride);
    }

private:
    [[noreturn]] void refuse(const ir::Type* type) {
        context_.fail(diag::unsupported, "a pointer with this layout for '" + ir::toString(type) + "'");
    }

    const ir::Type* inside(const ir::Type* type, MatrixLayout matrices) {
        switch (type->kind) {
        case ir::TypeKind::Struct: return structure(type, matrices);
        case ir::TypeKind::Matrix: return matrix(type, matrices);
        case ir::TypeKind::Array: {
            const ir::Type* each = element(type->element, matrices, layout::layoutOf(type, rules_, matrices).stride);
            return each == type->element ? type : module_.arrayType(each, type->count, type->length);
        }
        default: return type;
        }
    }

    /// Longer rows or columns are the padding of a matrix.
    const ir::Type* matrix(const ir::Type* type, MatrixLayout matrices) {
        const auto length =
            static_cast<uint32_t>(layout::layoutOf(type, rules_, matrices).stride / (bitWidth(type->scalar) / 8));
        const bool byColumn = matrices == MatrixLayout::ColumnMajor;
        if (length > 4 || length < (byColumn ? type->count : type->columns)) refuse(type);
        return module_.matrixType(type->scalar, byColumn ? length : type->count, byColumn ? type->columns : length);
    }

    const ir::Type* structure(const ir::Type* type, MatrixLayout matrices) {
        const std::vector<uint64_t> offsets = layout::layoutOf(type, rules_, matrices).offsets;
        std::vector<ir::Field> fields = type->fields;
        for (ir::Field& field : fields) field.type = inside(field.type, layout::matricesOf(field, matrices));
        for (size_t index = 0; index + 1 < fields.size(); ++index) {
            const MatrixLayout own = layout::matricesOf(fields[index], matrices);
            const uint64_t end = offsets[index] + layout::layoutOf(fields[index].type, Rules::Scalar, own).size;
            const ir::Field& next = fields[index + 1];
            const uint64_t alignment =
                layout::layoutOf(next.type, Rules::Scalar, layout::matricesOf(next, matrices)).alignment;
            if (offsets[index + 1] < end) refuse(type);
            if (offsets[index + 1] - end >= alignment)
                fields[index].type = extend(fields[index].type, own, offsets[index + 1] - offsets[index]);
        }
        const auto isSame = [](const ir::Field& left, const ir::Field& right) { return left.type == right.type; };
        if (std::equal(fields.begin(), fields.end(), type->fields.begin(), isSame)) return type;
        ir::Type* result = module_.makeStruct(type->name);
        result->range = type->range;
        result->fields = std::move(fields);
        for (ir::Field& field : result->fields) field.derivative = -1;
        return result;
    }

    const ir::Type* extend(const ir::Type* type, MatrixLayout matrices, uint64_t size) {
        const uint64_t used = layout::layoutOf(type, Rules::Scalar, matrices).size;
        if (used >= size) refuse(type);
        const uint64_t ends = used | size;
        const ScalarKind unit = ends % 4 == 0   ? ScalarKind::UInt32
                                : ends % 2 == 0 ? ScalarKind::UInt16
                                                : ScalarKind::UInt8;
        const auto count = static_cast<uint32_t>((size - used) / (bitWidth(unit) / 8));
        ir::Type* result = module_.makeStruct(Name("Padded<" + ir::toString(type) + ">"));
        result->fields.push_back({.name = Name("value"), .type = type});
        result->fields.back().matrixLayout = matrices;
        result->fields.push_back(
            {.name = Name("__padding"), .type = module_.arrayType(module_.scalarType(unit), count)});
        result->annotations.push_back({ir::Mark::Padding, {}});
        return result;
    }

    Context& context_;
    ir::Module& module_;
    Rules rules_;
};

}  // namespace

const ir::Type* paddedTarget(Context& context, const ir::Type* type, Rules rules) {
    const MatrixLayout matrices = context.module.matrixLayout;
    return Padder(context, rules).element(type, matrices, layout::strideOf(type, rules, matrices));
}

bool isPadded(const ir::Type* type) { return type->has(ir::Mark::Padding); }

ir::Inst* skipPadding(Emitter& out, ir::Inst* address) {
    while (isPadded(address->type->element)) address = out.fieldAddress(address, 0);
    return address;
}

}  // namespace slanglens::lower
