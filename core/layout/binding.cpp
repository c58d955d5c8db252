// Bindings as annotations of a Global.
#include "layout/binding.h"

#include "base/target_info.h"

namespace slanglens::layout {
namespace {

ir::Annotation::Argument argument(uint32_t value) { return {Scalar::ofInteger(ScalarKind::UInt32, value), {}}; }

}  // namespace

void addBinding(ir::Module& module, ir::Inst* global, const Binding& binding) {
    // Where there are only descriptors, a shifted class of register is a range of those.
    const bool hasRegisters = infoOf(module.target).bindsRegisters();
    const Slot slot = hasRegisters || binding.slot >= Slot::Space ? binding.slot : Slot::Descriptor;
    module.annotate(global, {ir::Mark::Binding,
                             {argument(static_cast<uint32_t>(slot)), argument(binding.index), argument(binding.space),
                              argument(binding.count)}});
}

std::optional<Binding> bindingOf(const ir::Inst* global, std::optional<Slot> slot) {
    if (global->annotations == nullptr) return std::nullopt;
    for (const ir::Annotation& annotation : *global->annotations) {
        if (annotation.kind != ir::Mark::Binding) continue;
        const auto at = [&](size_t index) { return static_cast<uint32_t>(annotation.arguments[index].value.payload); };
        const Binding binding{static_cast<Slot>(at(0)), at(1), at(2), at(3)};
        if (!slot || binding.slot == *slot) return binding;
    }
    return std::nullopt;
}

}  // namespace slanglens::layout
