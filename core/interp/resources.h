// Buffers and uniforms: from the caller's bytes or numbers into cells, and back.
#pragma once

#include <deque>
#include <functional>
#include <set>

#include "interp/interpreter.h"
#include "interp/memory.h"
#include "layout/type_layout.h"

namespace slanglens::interp {

struct Buffer {
    std::string name;
    const ir::Type* type = nullptr;
    /// A byte address buffer's is a `uint`.
    const ir::Type* element = nullptr;
    Cell address = 0;
    Cell counter = 0;
    bool grows = false;
    MatrixLayout matrices = MatrixLayout::ColumnMajor;
    /// The element that stands for each of `BufferData::farIndices`.
    HashMap<uint64_t, size_t> farElements = {};
    std::set<uint64_t> missingIndices = {};
};

class Resources {
public:
    Resources(ir::Module& module, const Dispatch& input, const Options& options, Memory& memory, Widths& widths)
        : module_(module), input_(input), options_(options), memory_(memory), widths_(widths) {}

    /// Of the matrices in what is bound next.
    void setMatrixLayout(const ir::Annotations* annotations);
    /// Fills a parameter's cells: its plain data as given under `name`, and a buffer for each handle in it.
    void bind(const std::string& name, const ir::Type* type, std::span<Cell> cells,
              layout::Rules rules = layout::Rules::Std140);
    Buffer& buffer(Cell handle);
    size_t lengthOf(const Buffer& buffer);
    uint64_t strideOf(const Buffer& buffer) const;
    Cell elementAddress(Buffer& buffer, uint64_t index);
    /// Moves a value from or to a byte address buffer.
    void transferBytes(Buffer& buffer, uint64_t offset, const ir::Type* type, std::span<Cell> value, bool stores);
    std::vector<BufferResult> results(bool withBytes);

    /// A scalar of the value: its kind, its cell, and its offset in bytes.
    using LeafVisitor = std::function<void(ScalarKind kind, size_t cell, uint64_t byte)>;
    void forEachScalar(const ir::Type* type, const LeafVisitor& visit);
    /// An address as the number that a program sees, which counts bytes; and the reverse.
    Cell numberOf(Cell address);
    Cell addressOf(Cell number);
    ScalarKind computedAs(ScalarKind kind) const {
        return options_.doublePrecision && isFloat(kind) ? ScalarKind::Double : kind;
    }

private:
    struct Place {
        layout::Rules rules;
        MatrixLayout matrices;
        size_t cell = 0;
        uint64_t byte = 0;
    };
    void visitScalars(const ir::Type* type, Place place, const LeafVisitor& visit);
    void fill(const BufferData& data, const ir::Type* type, Place place, std::span<Cell> cells, size_t& nextNumber);
    Cell addBuffer(const std::string& name, const ir::Type* type);
    Place placeOf(const Buffer& buffer) const;
    /// The kind and the cell of each scalar.
    std::vector<std::pair<ScalarKind, size_t>> scalarsOf(const ir::Type* type);
    std::vector<uint8_t> bytesOf(const Buffer& buffer);

    ir::Module& module_;
    const Dispatch& input_;
    const Options& options_;
    Memory& memory_;
    Widths& widths_;
    std::deque<Buffer> buffers_;
    MatrixLayout matrices_ = module_.matrixLayout;
};

}  // namespace slanglens::interp
