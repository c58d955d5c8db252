// The steps of `bindParameters`.
#pragma once

#include "layout/program_layout.h"
#include "legalize/rewrite.h"

namespace slanglens::legalize {

/// Specializes or inlines callees until static resources come straight from a Global wherever the source settles
/// which one.
void specializeOnResources(ir::Module& module, const TypePredicate& isStatic);

/// The second Global of a resource that takes two bindings: a buffer's counter, a combined texture's sampler.
using SecondBindings = HashMap<ir::Inst*, layout::Binding>;

/// Replaces each parameter, all of which are Globals by now, by its resources and its plain data.
SecondBindings splitParameters(ir::Module& module, const layout::ProgramLayout& layout, const TypePredicate& isStatic,
                               Diagnostics& diagnostics);

/// Turns the static resources that are still stored or passed into numbers, and switches on those at each use.
void lowerResourceChoices(ir::Module& module, const TypePredicate& isStatic, Diagnostics& diagnostics);

/// Turns each conversion of a DescriptorHandle to a resource into an element of a heap in the set `space`.
void lowerDescriptorHandles(ir::Module& module, uint32_t space);
/// Whether it is the Global of such a heap.
bool isDescriptorHeap(const ir::Inst* inst);

/// `-default-image-format-unknown`: no image's format follows from its type.
void forgetImpliedFormats(ir::Module& module);
/// After that, or in a heap, an image whose Global names no format may be a view of any.
bool takesAnyFormat(const ir::Inst* image);
/// Vulkan has atomics only on an image whose format is known.
bool hasAtomicUse(const ir::Module& module, const ir::Inst* image);

/// Gives a dynamic resource one Global for each type that it is converted to, all at its binding. On Vulkan a byte
/// address buffer is converted in the same way.
void lowerDynamicResources(ir::Module& module);
/// Turns each ByteAddress of anything but a `uint` into an element of a second Global at the buffer's binding.
void lowerTypedByteAddresses(ir::Module& module);

bool isCombinedTexture(const ir::Type* type);
/// Makes each combined texture a struct of a texture and a sampler, which can also lie in memory.
void pairCombinedTextures(ir::Module& module);

void separateCounters(ir::Module& module, const SecondBindings& bindings, Diagnostics& diagnostics);
void separateSamplers(ir::Module& module, const SecondBindings& bindings);

/// Puts a `NonUniform` directly on each index of a resource that was computed from one, by whatever way.
void markNonUniformIndices(ir::Module& module);

/// The Uniform Global that the value is loaded from, whole or as an element; otherwise null.
ir::Inst* globalBehind(ir::Inst* resource);

}  // namespace slanglens::legalize
