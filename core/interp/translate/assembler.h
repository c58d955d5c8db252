// Collects steps over as many rows as they like, and then packs them into few, so that a batch stays in the cache.
#pragma once

#include <map>

#include "base/hash.h"
#include "interp/translate/listing.h"

namespace slanglens::interp {

struct Label {
    uint32_t number;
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

    void add(Step step, uint16_t traits = Draft::none);
    /// Gives it a new `out` of that many rows.
    Row compute(Step step, uint32_t rows, uint16_t traits = Draft::pure | Draft::alike);
    uint32_t addDetail(Detail detail);
    /// A run that gets here ends, since the engine cannot do `what`.
    void stop(const std::string& what);

    Label addLabel();
    void place(Label label) { listing_.labels[label.number] = static_cast<uint32_t>(listing_.drafts.size()); }
    /// Counts instructions of the IR, which the next jump pays for.
    void count(uint64_t instructions) { unpaid_ += instructions; }
    void jump(Step step, Label target, uint16_t traits = Draft::none);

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

}  // namespace slanglens::interp
