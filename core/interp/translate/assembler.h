// Collects steps over as many rows as they like, and then packs them into few, so that a batch stays in the cache.
#pragma once

#include <map>

#include "base/hash.h"
#include "interp/code.h"

namespace slanglens::interp {

struct Label {
    uint32_t number;
};

struct Draft {
    enum Trait : uint8_t {
        none = 0,
        /// It can go when nothing reads `out`.
        pure = 1,
        /// Each lane of `out` comes from the same lane of the operands, so it may take the place of one.
        inPlace = 2,
        /// `out` is a copy of the variable's row `a`, which can stand for it while the variable stays as it is.
        snapshot = 4,
        /// `x` is a Label.
        jumps = 8,
    };
    Step step;
    uint8_t traits = none;
    const ir::Inst* origin = nullptr;

    bool has(Trait trait) const { return (traits & trait) != 0; }
};

/// Rows that lie together: a scalar or a variable.
struct Block {
    Row first;
    uint32_t size;
    /// It keeps its place for the whole run.
    bool isPinned;
};

/// What `allocateRows` works on.
struct Listing {
    std::vector<Draft> drafts;
    std::vector<Block> blocks;
    /// For each row.
    std::vector<uint32_t> blockOf;
    /// The draft that each label is before.
    std::vector<uint32_t> labels;
};

class Assembler {
public:
    explicit Assembler(Code& code) : code_(code) {}

    /// Of the steps that come next.
    const ir::Inst* origin = nullptr;

    Row addRows(uint64_t count, bool isPinned = false);
    Row constant(Cell value, bool isWide = false);
    Row constant(Scalar value) { return constant(cellOf(value), isWide(value.kind)); }
    std::optional<Cell> constantIn(Row row) const;
    uint32_t text(const std::string& text);

    void add(Step step, uint8_t traits = Draft::none);
    /// Gives it a new `out` of that many rows.
    Row compute(Step step, uint32_t rows, uint8_t traits = Draft::pure);
    uint32_t addDetail(Detail detail);
    /// A run that gets here ends, since the engine cannot do `what`.
    void stop(const std::string& what);

    Label addLabel();
    void place(Label label) { listing_.labels[label.number] = static_cast<uint32_t>(listing_.drafts.size()); }
    /// Counts instructions of the IR, which the next jump pays for.
    void count(uint64_t instructions) { unpaid_ += instructions; }
    void jump(Step step, Label target);

    /// Gives the code its steps, and its rows their final numbers.
    void finish();

private:
    Code& code_;
    Listing listing_;
    std::map<std::pair<Cell, bool>, Row> constantRows_;
    HashMap<Row, Cell> constants_;
    std::map<std::string, uint32_t> texts_;
    uint64_t unpaid_ = 0;
};

void allocateRows(Listing& listing, Code& code);

}  // namespace slanglens::interp
