#include "pipeline/target_profile.h"

#include <algorithm>
#include <array>

#include "base/diagnostics/profiles.h"
#include "base/target_info.h"
#include "sema/flow/capability_inference.h"
#include "sema/flow/capability_tables.h"

namespace slanglens::pipeline {
namespace {

using sema::flow::capabilityNamed;
using sema::flow::CapabilitySet;
using sema::flow::Places;

/// Null when it is no profile.
const CapabilitySet* profileNamed(std::string_view name) {
    constexpr std::array<std::string_view, 10> models{"sm", "lib", "vs", "ps", "cs", "gs", "hs", "ds", "ms", "as"};
    const std::string_view family = name.substr(0, name.find('_'));
    const std::string_view version = name.substr(family.size());
    if (version.size() < 2 || version[1] < '0' || version[1] > '9') return nullptr;
    if (std::ranges::count(models, family) != 0) return capabilityNamed(fmt::format("sm{}", version));
    if (family == "glsl") return capabilityNamed(fmt::format("GLSL{}", version));
    return family == "spirv" || family == "metallib" ? capabilityNamed(name) : nullptr;
}

Places placesOf(Target target) {
    const auto& targets = sema::flow::capabilityTargets;
    const auto named = std::ranges::find(targets, targetName(target));
    return named != targets.end() ? Places::ofTarget(static_cast<size_t>(named - targets.begin())) : Places();
}

/// All that the selection names for these places. Unset when it names nothing for them.
std::optional<CapabilitySet> offeredIn(const Selection& selection, const Places& places) {
    std::optional<CapabilitySet> all;
    const auto add = [&](const CapabilitySet* set) {
        if (set != nullptr && !set->within(places).empty())
            all = all.value_or(CapabilitySet(places)).either(set->within(places));
    };
    add(profileNamed(selection.targetProfile));
    for (const std::string& name : selection.capabilities) add(capabilityNamed(name));
    return all;
}

}  // namespace

bool isTargetProfile(std::string_view name) { return profileNamed(name) != nullptr; }

bool isCapability(std::string_view name) { return capabilityNamed(name) != nullptr; }

emit::Device deviceOf(const Selection& selection, Target target) {
    emit::Device device;
    const TargetInfo& info = infoOf(target);
    const Places places = placesOf(target);
    const std::optional<CapabilitySet> offered = offeredIn(selection, places);
    if (!offered) return device;
    const auto has = [&](std::string_view name) { return capabilityNamed(name)->featuresMissingFrom(*offered).none(); };
    device.vendorHitObjects = !info.vendorHitObjects.empty() && has(info.vendorHitObjects);
    if (!info.has(TargetInfo::isSpirv)) return device;
    // A profile replaces the default version, and a capability can only raise it.
    const CapabilitySet* profile = profileNamed(selection.targetProfile);
    if (profile != nullptr && !profile->within(places).empty()) device.spirvVersion = 0;
    for (uint32_t version = device.spirvVersion + 1; version <= 6; ++version) {
        if (has(fmt::format("_spirv_1_{}", version))) device.spirvVersion = version;
    }
    device.demotes = device.spirvVersion == 6 || has("SPV_EXT_demote_to_helper_invocation");
    device.vulkanMemoryModel = has("SPV_KHR_vulkan_memory_model");
    device.descriptorHeaps = has("spvDescriptorHeapEXT");
    return device;
}

void holdToProfile(const Selection& selection, sema::Decl* entryPoint, Stage stage, Target target,
                   Diagnostics& diagnostics) {
    using sema::flow::CapabilityInference;
    const std::optional<CapabilitySet> offered = offeredIn(selection, placesOf(target) & Places::ofStage(stage));
    if (!offered) return;
    CapabilityInference inference(CapabilityInference::Detail::Features);
    const CapabilitySet needed = inference.of(sema::flow::CapabilityUse{.decl = entryPoint});
    if (const sema::flow::Features missing = needed.featuresMissingFrom(*offered); missing.any())
        diagnostics.report(entryPoint->range, diag::beyondProfile, entryPoint->name, sema::flow::describe(missing));
}

}  // namespace slanglens::pipeline
