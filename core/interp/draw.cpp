// Running a function for each pixel, or for each vertex.
#include <algorithm>
#include <numeric>

#include "base/diagnostics/common.h"
#include "interp/run/batches.h"
#include "interp/run/pixels.h"

namespace slanglens::interp {

namespace {

constexpr uint64_t mostOutputs = uint64_t{1} << 28;
/// Of the tile of pixels that a batch draws. Neighbours tend to take the same branches.
constexpr uint32_t tileWidth = 16;

/// False after an error.
bool addOutputs(const Code& code, uint64_t count, Drawing& drawing, Diagnostics& diagnostics) {
    uint64_t scalars = 1;
    for (const Result& result : code.results) scalars += result.rows.size();
    if (count > mostOutputs / scalars) {
        diagnostics.report(code.root->range, diag::limitExceeded, "the number of values to draw", mostOutputs);
        return false;
    }
    for (const Result& result : code.results)
        drawing.outputs.push_back(
            {result.name, result.semantic, result.type, std::vector<double>(count * result.rows.size())});
    return true;
}

/// `placeOf` gives a lane's pixel or vertex in the outputs, if it has one.
template <typename PlaceOf>
void keepOutputs(const Machine& machine, Drawing& drawing, PlaceOf placeOf) {
    for (uint32_t lane = 0; lane < machine.width; ++lane) {
        const std::optional<uint64_t> place = placeOf(lane);
        for (size_t index = 0; place && index < drawing.outputs.size(); ++index) {
            const Result& result = machine.code.results[index];
            double* values = drawing.outputs[index].values.data() + *place * result.rows.size();
            for (size_t at = 0; at < result.rows.size(); ++at) {
                values[at] = result.kinds[at] == ScalarKind::Float
                                 ? machine.row<float>(result.rows[at])[lane]
                                 : machine.read(result.rows[at], result.kinds[at], lane).real();
            }
        }
    }
}

class Tiles {
public:
    Tiles(const Code& code, const Canvas& canvas)
        : lanes_(std::max(bestWidth(code), 2 * tileWidth)), code_(code), canvas_(canvas) {
        first_ = {std::min(canvas.firstColumn, canvas.width), std::min(canvas.firstRow, canvas.height)};
        size_ = {std::min(canvas.columnCount, canvas.width - first_[0]),
                 std::min(canvas.rowCount, canvas.height - first_[1])};
        across_ = (uint64_t{size_[0]} + first_[0] % 2 + tileWidth - 1) / tileWidth;
    }

    uint64_t pixelCount() const { return uint64_t{size_[0]} * size_[1]; }

    Plan plan() const {
        const uint32_t height = lanes_ / tileWidth;
        return {
            .geometry = {lanes_, lanes_, 1},
            .threads = static_cast<double>(pixelCount()),
            .batches = pixelCount() == 0 ? 0 : across_ * ((uint64_t{size_[1]} + first_[1] % 2 + height - 1) / height),
            .start = [this](Machine& machine) { start(machine); },
            .describe =
                [this](uint64_t thread) {
                    const Pixel pixel = pixelAt(cornerOf(thread / lanes_), static_cast<uint32_t>(thread % lanes_));
                    return fmt::format("pixel ({}, {})", pixel[0], pixel[1]);
                }};
    }

    Plan plan(Drawing& drawing) const {
        Plan whole = plan();
        whole.finish = [this, &drawing](const Machine& machine) { finish(machine, drawing); };
        return whole;
    }

private:
    using Pixel = std::array<uint32_t, 2>;

    Pixel cornerOf(uint64_t tile) const {
        return {static_cast<uint32_t>((first_[0] & ~1U) + tile % across_ * tileWidth),
                static_cast<uint32_t>((first_[1] & ~1U) + tile / across_ * (lanes_ / tileWidth))};
    }
    static Pixel pixelAt(Pixel corner, uint32_t lane) {
        constexpr uint32_t quadsAcross = tileWidth / 2;
        return {corner[0] + lane / 4 % quadsAcross * 2 + lane % 2,
                corner[1] + lane / 4 / quadsAcross * 2 + lane / 2 % 2};
    }
    bool isInside(Pixel pixel) const { return pixel[0] - first_[0] < size_[0] && pixel[1] - first_[1] < size_[1]; }

    Plane planeOf(const Port& port, size_t component) const {
        if (port.value == SystemValue::Position)
            return {component == 3 ? 1.0 : 0.0, component == 0 ? 1.0 : 0.0, component == 1 ? 1.0 : 0.0};
        if (port.value == SystemValue::VulkanSamplePosition) return {0.5};
        if (const auto given = canvas_.inputs.find(port.name); given != canvas_.inputs.end())
            return component < given->second.size() ? given->second[component] : Plane();
        if (port.source != Port::Source::Coordinate) return {};
        return component == 0 ? Plane{0, 1.0 / canvas_.width, 0} : Plane{0, 0, 1.0 / canvas_.height};
    }

    void start(Machine& machine) const {
        const Pixel corner = cornerOf(machine.batch);
        for (uint32_t quad = 0; quad < lanes_; quad += 4) {
            uint64_t outside = 0;
            for (uint32_t at = 0; at < 4; ++at) outside |= isInside(pixelAt(corner, quad + at)) ? 0 : 1U << at;
            if (outside == 15) continue;
            machine.live[quad / 64] |= uint64_t{15} << quad % 64;
            machine.helpers[quad / 64] |= outside << quad % 64;
        }
        for (const Port& port : code_.ports) {
            for (size_t component = 0; component < port.rows.size(); ++component) {
                if (port.rows[component] == noRow) continue;
                if (port.source == Port::Source::Lane) {
                    std::iota(machine.row<uint32_t>(port.rows[0]), machine.row<uint32_t>(port.rows[0]) + lanes_, 0U);
                    continue;
                }
                const Plane plane = planeOf(port, component);
                auto* values = machine.row<float>(port.rows[component]);
                for (uint32_t lane = 0; lane < lanes_; ++lane) {
                    const Pixel pixel = pixelAt(corner, lane);
                    values[lane] =
                        static_cast<float>(plane.base + plane.perX * (pixel[0] + 0.5) + plane.perY * (pixel[1] + 0.5));
                }
            }
        }
    }

    void finish(const Machine& machine, Drawing& drawing) const {
        keepOutputs(machine, drawing, [&, corner = cornerOf(machine.batch)](uint32_t lane) -> std::optional<uint64_t> {
            const Pixel pixel = pixelAt(corner, lane);
            if (!isInside(pixel)) return std::nullopt;
            const uint64_t place = uint64_t{pixel[1] - first_[1]} * size_[0] + (pixel[0] - first_[0]);
            drawing.discarded[place] = Machine::has(machine.helpers, lane) ? 1 : 0;
            return drawing.discarded[place] == 0 ? std::optional(place) : std::nullopt;
        });
    }

    uint32_t lanes_;
    const Code& code_;
    const Canvas& canvas_;
    /// Of the rectangle.
    Pixel first_;
    Pixel size_;
    uint64_t across_;
};

}  // namespace

Plan planOfPixels(const Code& code, const Canvas& canvas) {
    const auto tiles = std::make_shared<const Tiles>(code, canvas);
    Plan plan = tiles->plan();
    plan.start = [tiles, start = plan.start](Machine& machine) { start(machine); };
    return plan;
}

Drawing Program::draw(const Canvas& canvas, Bindings& bindings, const Budget& budget, Diagnostics& diagnostics) const {
    const Tiles tiles(*code_, canvas);
    Drawing drawing;
    if (!addOutputs(*code_, tiles.pixelCount(), drawing, diagnostics)) return drawing;
    drawing.discarded.resize(tiles.pixelCount());
    static_cast<Outcome&>(drawing) = runBatches(*code_, tiles.plan(drawing), bindings, budget, diagnostics);
    return drawing;
}

Drawing Program::shadeVertices(uint32_t count, uint32_t instance, Bindings& bindings, const Budget& budget,
                               Diagnostics& diagnostics) const {
    Drawing drawing;
    if (!addOutputs(*code_, count, drawing, diagnostics)) return drawing;
    const uint32_t lanes = bestWidth(*code_);
    const auto start = [&](Machine& machine) {
        const auto first = static_cast<uint32_t>(machine.threadAt(0));
        Machine::add(machine.live, 0, std::min(lanes, count - first));
        for (const Port& port : code_->ports) {
            if (port.rows[0] == noRow) continue;
            auto* values = machine.row<uint32_t>(port.rows[0]);
            if (port.source == Port::Source::Lane) std::iota(values, values + lanes, 0U);
            if (port.value == SystemValue::VertexID || port.value == SystemValue::VulkanVertexID)
                std::iota(values, values + lanes, first);
            if (port.value == SystemValue::InstanceID || port.value == SystemValue::VulkanInstanceID)
                std::fill_n(values, lanes, instance);
        }
    };
    const auto finish = [&](const Machine& machine) {
        keepOutputs(machine, drawing, [&](uint32_t lane) {
            return machine.threadAt(lane) < count ? std::optional(machine.threadAt(lane)) : std::nullopt;
        });
    };
    const Plan plan{{lanes, lanes, 1},
                    static_cast<double>(count),
                    (uint64_t{count} + lanes - 1) / lanes,
                    start,
                    finish,
                    [](uint64_t thread) { return fmt::format("vertex {}", thread); }};
    static_cast<Outcome&>(drawing) = runBatches(*code_, plan, bindings, budget, diagnostics);
    return drawing;
}

}  // namespace slanglens::interp
