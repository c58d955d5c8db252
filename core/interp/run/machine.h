// The state of one core while it runs batches of threads.
#pragma once

#include <algorithm>
#include <bit>
#include <memory>
#include <set>

#include "base/hash.h"
#include "interp/code.h"
#include "interp/observer.h"
#include "interp/texture/texture.h"
#include "interp/trap.h"

namespace slanglens::interp {

/// The number of lanes is a multiple of this.
inline constexpr uint32_t laneBlock = 16;
inline constexpr size_t shortRowBytes = size_t{laneBlock} * 4;
inline constexpr uint32_t mostLanes = 4096;
/// A bit for each lane.
using Mask = std::array<uint64_t, mostLanes / 64>;

/// A row, short or long.
template <typename T>
struct Lanes {
    T* first;
    size_t mask;

    T& operator[](size_t lane) const { return first[lane & mask]; }
    /// Of the vector that starts at a lane.
    T* at(size_t lane) const { return first + (lane & mask); }
    /// From one vector to the next.
    size_t advance() const { return mask & laneBlock; }
    bool isShort() const { return mask == laneBlock - 1; }
};

/// Of a buffer that was not given, and grows as it is used.
struct Growth {
    std::vector<uint8_t>* bytes;
    std::vector<uint32_t> marks = {};
};

/// Of a buffer that a call was given in part.
struct Sparse {
    uint64_t length = 0;
    /// The element that stands for each far index.
    HashMap<uint64_t, uint64_t> farElements;
    std::set<uint64_t> missingIndices;
};

/// A resource during a run.
struct Memory {
    const Resource* resource = nullptr;
    uint8_t* data = nullptr;
    uint64_t size = 0;
    /// For `races.h`: one for every `1 << markShift` bytes. Null when nothing is checked.
    uint32_t* marks = nullptr;
    uint32_t markShift = 2;
    Growth* growth = nullptr;
    Sparse* sparse = nullptr;
    Texture* texture = nullptr;
    const Sampler* sampler = nullptr;
};

/// What a machine asks of the run that it is a part of.
class Supervisor {
public:
    virtual ~Supervisor() = default;
    /// Called about every millisecond. It throws to end the batch.
    virtual void poll() = 0;
    /// Returns once all earlier batches have ended.
    virtual void waitForTurn(uint64_t batch) = 0;
    /// Such as `thread (1, 0, 0)`, from its number in the run.
    virtual std::string describe(uint64_t thread) const = 0;
};

/// How the threads of a run lie in lanes. They are numbered group by group.
struct Geometry {
    uint32_t width = laneBlock;
    /// The numbers that a batch and a group take, which may be more than their threads.
    uint32_t batchLanes = 1;
    uint32_t groupLanes = 1;
};

class Machine {
public:
    Machine(const Code& program, const Geometry& shape, std::vector<Memory> given, Supervisor& owner);

    /// Makes no lane live. The driver then fills the ports and `live`, and calls `run`.
    void reset(uint64_t number);
    /// Throws a Trap, with its range.
    void run();

    /// Only for a row that cannot be short.
    template <typename T>
    T* row(Row index) const {
        return reinterpret_cast<T*>(rows + index * rowBytes);
    }
    template <typename T>
    Lanes<T> lanes(Row index) const {
        const int64_t number = static_cast<int32_t>(index);
        const auto inShort = static_cast<size_t>(number >> 63);
        const size_t bytes = (rowBytes & ~inShort) | (shortRowBytes & inShort);
        return {reinterpret_cast<T*>(rows + number * static_cast<int64_t>(bytes)), ~inShort | (laneBlock - 1)};
    }
    size_t widthOf(Row index) const { return isShort(index) ? laneBlock : size_t{width} / laneBlock * laneBlock; }
    Cell cell(Row index, bool isWideScalar, uint32_t lane) const {
        return isWideScalar ? lanes<uint64_t>(index)[lane] : lanes<uint32_t>(index)[lane];
    }
    /// In a short row, it sets them all.
    void setCell(Row index, bool isWideScalar, uint32_t lane, Cell value) const {
        const auto set = [&]<typename T>(T bits) {
            if (isShort(index))
                std::fill_n(lanes<T>(index).first, laneBlock, bits);
            else
                row<T>(index)[lane] = bits;
        };
        isWideScalar ? set(value) : set(static_cast<uint32_t>(value));
    }
    Scalar read(Row index, ScalarKind kind, uint32_t lane) const {
        return scalarOf(kind, cell(index, isWide(kind), lane));
    }
    void write(Row index, uint32_t lane, Scalar value) const {
        setCell(index, isWide(value.kind), lane, cellOf(value));
    }

    static bool has(const Mask& mask, uint32_t lane) { return (mask[lane / 64] >> lane % 64 & 1) != 0; }
    static void add(Mask& mask, uint32_t first, uint32_t count);
    /// There is one whenever a step that is not about flow runs.
    uint32_t firstActive() const {
        uint32_t word = 0;
        while (active[word] == 0) ++word;
        return word * 64 + std::countr_zero(active[word]);
    }
    uint32_t lastActive() const {
        uint32_t word = words - 1;
        while (active[word] == 0) --word;
        return word * 64 + 63 - std::countl_zero(active[word]);
    }
    bool isAllActive() const { return activeCount == liveCount; }
    bool hasHelpers() const { return std::any_of(helpers.begin(), helpers.begin() + words, std::identity()); }
    /// In rising order. Only once it is inside a wide kernel can the compiler put that kernel's `visit` inside it.
    template <typename Visit>
    [[gnu::always_inline]] void forEachActive(Visit visit, bool withHelpers = true) const {
        for (uint32_t word = 0; word < words; ++word) {
            for (uint64_t bits = active[word] & ~(withHelpers ? 0 : helpers[word]); bits != 0; bits &= bits - 1)
                visit(word * 64 + static_cast<uint32_t>(std::countr_zero(bits)));
        }
    }
    /// Those that a step must run for. With a short result, the first and the last stand for the others.
    template <typename Visit>
    void forEachNeeded(const Step* step, Visit visit) const {
        if (!isShort(step->out)) return forEachActive(visit);
        for (const uint32_t lane : {firstActive(), lastActive()}) visit(lane);
    }
    template <typename Visit>
    void forEachLive(Visit visit) const {
        for (uint32_t lane = 0; lane < geometry.batchLanes; ++lane) {
            if (has(live, lane)) visit(lane);
        }
    }

    /// Number 0 is empty, and stands for a handle that is not valid.
    Memory& memory(uint32_t handle) { return memories[handle < memories.size() ? handle : 0]; }
    const Detail& detailOf(const Step* step) const { return code.details[step->detail]; }
    uint64_t threadAt(uint32_t lane) const { return batch * geometry.batchLanes + lane; }
    std::string describe(uint32_t lane) const { return supervisor.describe(threadAt(lane)); }
    /// Whether a warning of this step and lane is wanted: checks are on, and it is the step's first.
    bool wantsWarning(const Step* step, uint32_t lane) const {
        return code.options.checks && !hasWarned_[step - first] && !has(helpers, lane);
    }
    template <typename... Arguments>
    void warn(const Step* step, const DiagnosticKind& kind, const Arguments&... arguments) {
        Diagnostics one;
        addFinding(step, one.report({}, kind, arguments...));
    }
    /// Two writes of one value harm no run. But a derivative would pass their adjoint on twice, and calls check those.
    bool forgivesEqualWrites() const { return !code.isCall(); }
    /// The lane has used an element that is outside its array.
    void reportOverrun(const Step* step, uint32_t lane, std::string_view verb);
    /// Checks the limit of steps, and whether the run is still wanted.
    void poll();
    /// Atomics take effect in the order of the batches, whatever the number of cores.
    void takeTurn();

    // What most steps read comes first.
    uint8_t* rows = nullptr;
    size_t rowBytes;
    uint32_t width;
    uint32_t words;
    uint32_t activeCount = 0;
    uint32_t liveCount = 0;
    /// The instructions of this batch, once for each thread and once for all.
    uint64_t steps = 0;
    uint64_t issued = 0;
    uint64_t nextPoll = 0;
    const Step* first;
    /// For each mask of waiting threads: `words` of bits, and the trips that its loop has made.
    std::vector<uint64_t> waiting;
    std::vector<int64_t> trips;
    std::vector<Memory> memories;
    Mask active{};
    Mask live{};
    /// They run for the sake of their quad, and change nothing that others see.
    Mask helpers{};

    const Code& code;
    Geometry geometry;
    Supervisor& supervisor;
    Observer* observer = nullptr;
    /// What the observer has asked for at this step, by operand.
    std::vector<std::vector<int64_t>> observed;
    /// The handle for each index of a descriptor.
    const HashMap<uint32_t, uint32_t>* heap = nullptr;
    uint64_t stepLimit = UINT64_MAX;
    uint64_t batch = 0;
    /// The instructions that this batch ran before its first atomic, once it has had one.
    std::optional<uint64_t> issuedBeforeTurn;
    std::string printed;

    /// Why a lane's last `badOffset` is one.
    struct Overrun {
        uint32_t index;
        uint32_t length;
        bool isInArray;
    };
    std::vector<Overrun> overruns;
    /// The marks that the next barrier settles, by handle and place.
    std::vector<std::pair<uint32_t, uint32_t>> touched;

    struct Finding {
        uint64_t batch;
        Diagnostic diagnostic;
    };
    std::vector<Finding> findings;
    void forgetFindings();

private:
    void addFinding(const Step* step, Diagnostic diagnostic);
    SourceRange rangeOf(const Step* step) const;

    struct alignas(64) Line {
        std::array<uint8_t, 64> bytes;
    };
    std::vector<Line> lines_;
    /// Of the resources that are local, each with its marks.
    std::vector<std::vector<uint32_t>> locals_;
    std::vector<bool> hasWarned_;
};

}  // namespace slanglens::interp
