// Numbers the inputs or the outputs of a stage. A field's written location counts from the start of its struct.
#include <algorithm>
#include <set>

#include "layout/location_ranges.h"
#include "legalize/ports.h"

namespace slanglens::legalize {
namespace {

std::optional<uint32_t> writtenLocation(const Port& port) { return layout::writtenLocation(&port.annotations); }

/// Sets the spans, and leaves each part's location relative to what holds it.
void measure(Port& port, bool isInsideWritten) {
    isInsideWritten = isInsideWritten || writtenLocation(port);
    port.isTarget = port.isTarget && !isInsideWritten;
    if (port.takesLocations) port.span = locationCount(port.type) + port.spareLocations;
    for (Port* part : port.parts) {
        measure(*part, isInsideWritten);
        if (part->span == 0) continue;
        part->varying.location = writtenLocation(*part).value_or(port.span);
        port.span = std::max(port.span, part->varying.location + part->span);
    }
}

void moveBy(Port& port, uint32_t distance) {
    if (port.span == 0) return;
    port.varying.location += distance;
    for (Port* part : port.parts) moveBy(*part, port.varying.location);
}

}  // namespace

uint32_t locationCount(const ir::Type* type) {
    if (type->is(ir::TypeKind::Array) || type->is(ir::TypeKind::Matrix))
        return type->count * locationCount(type->element);
    return type->count > 2 && bitWidth(type->scalar) > 32 ? 2 : 1;
}

void assignLocations(std::span<Port* const> roots) {
    layout::LocationRanges taken;
    std::vector<Port*> open;
    for (Port* root : roots) {
        measure(*root, false);
        if (root->span == 0) continue;
        if (const std::optional<uint32_t> written = writtenLocation(*root)) {
            moveBy(*root, taken.take(*written, root->span));
        } else {
            open.push_back(root);
        }
    }
    // Values for a whole patch come last, so that a hull and a domain shader agree whatever their parameters' order.
    std::ranges::stable_partition(open, [](const Port* root) { return !root->varying.perPatch; });
    for (Port* root : open) moveBy(*root, taken.takeGap(root->span));
}

// slangc leaves Vulkan's targets in the order of their declaration, whatever their semantics say. That order is kept
// here only where the semantics would put two outputs in one place.
std::optional<std::pair<const Port*, uint32_t>> placeTargets(std::span<Port* const> leaves) {
    const auto wanted = [](const Port* leaf) { return leaf->isTarget ? leaf->semanticIndex : leaf->varying.location; };
    std::set<uint32_t> taken;
    for (const Port* leaf : leaves) {
        for (uint32_t step = 0; step < leaf->span; ++step) {
            if (!taken.insert(wanted(leaf) + step).second) return std::nullopt;
        }
    }
    std::optional<std::pair<const Port*, uint32_t>> first;
    for (Port* leaf : leaves) {
        if (!first && wanted(leaf) != leaf->varying.location) first.emplace(leaf, leaf->varying.location);
        leaf->varying.location = wanted(leaf);
    }
    return first;
}

}  // namespace slanglens::legalize
