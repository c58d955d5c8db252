// Varyings as annotations.
#include "legalize/varying.h"

namespace slanglens::legalize {
namespace {

ir::Annotation annotationOf(ir::Mark mark, std::initializer_list<uint32_t> numbers) {
    ir::Annotation annotation{mark, {}};
    for (const uint32_t number : numbers)
        annotation.arguments.push_back({Scalar::ofInteger(ScalarKind::UInt32, number), {}});
    return annotation;
}

uint32_t numberAt(const ir::Annotation* annotation, size_t index) {
    return static_cast<uint32_t>(annotation->arguments[index].value.payload);
}

}  // namespace

void setPrimitives(ir::Function* entryPoint, const Primitives& primitives) {
    entryPoint->annotations.push_back(annotationOf(
        ir::Mark::PrimitiveSizes,
        {primitives.inputVertices, primitives.outputVertices, primitives.maxVertices, primitives.maxPrimitives}));
}

Primitives primitivesOf(const ir::Function* entryPoint) {
    const ir::Annotation* found = entryPoint->annotation(ir::Mark::PrimitiveSizes);
    if (found == nullptr) return {};
    return {numberAt(found, 0), numberAt(found, 1), numberAt(found, 2), numberAt(found, 3)};
}

void setVarying(ir::Module& module, ir::Inst* global, const Varying& varying) {
    module.annotate(global,
                    annotationOf(ir::Mark::Varying, {static_cast<uint32_t>(varying.system), varying.location,
                                                     varying.perPatch ? 1U : 0U, varying.perPrimitive ? 1U : 0U,
                                                     varying.isArrayed ? 1U : 0U, varying.isInterpolated ? 1U : 0U}));
}

std::optional<Varying> varyingOf(const ir::Inst* global) {
    const ir::Annotation* found = global->annotation(ir::Mark::Varying);
    if (found == nullptr) return std::nullopt;
    return Varying{static_cast<SystemValue>(numberAt(found, 0)),
                   numberAt(found, 1),
                   numberAt(found, 2) != 0,
                   numberAt(found, 3) != 0,
                   numberAt(found, 4) != 0,
                   numberAt(found, 5) != 0};
}

}  // namespace slanglens::legalize
