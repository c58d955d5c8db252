// Offsets and bindings, against the values that slangc reports for the same declarations.
#include <gtest/gtest.h>

#include "layout/program_layout.h"
#include "layout/reflection.h"

namespace slanglens::layout {
namespace {

using ir::OpaqueKind;
using ir::Type;
using Offsets = std::vector<uint64_t>;

class LayoutTest : public testing::Test {
protected:
    const Type* structOf(std::initializer_list<const Type*> types) {
        Type* type = module.makeStruct(Name("S"));
        for (const Type* field : types) type->fields.push_back({Name("field"), field});
        return type;
    }
    ir::Inst* declare(const Type* type, std::string_view name = "parameter") {
        return module.addGlobal(Name(name), type, ir::AddressSpace::Uniform);
    }
    void bind(ir::Inst* global, int binding, int set) {
        module.annotate(global, {AttributeKind::Binding,
                                 {{Scalar::ofInteger(ScalarKind::Int32, binding), {}},
                                  {Scalar::ofInteger(ScalarKind::Int32, set), {}}}});
    }
    Scope layOut(Target target, const Options& options = {}) {
        module.target = target;
        return layoutProgram(module, options, diagnostics).globals;
    }

    ir::Module module;
    Diagnostics diagnostics;
    const Type* real = module.floatType();
    const Type* float3 = module.vectorType(ScalarKind::Float, 3);
    const Type* buffer = module.opaqueType(OpaqueKind::RWStructuredBuffer, real, {0});
    const Type* sampler = module.opaqueType(OpaqueKind::SamplerState, nullptr);
};

std::pair<uint32_t, uint32_t> placeOf(const Parameter& parameter) {
    return {parameter.bindings.at(0).index, parameter.bindings.at(0).space};
}

TEST_F(LayoutTest, EachRuleSetPacksAStructItsOwnWay) {
    const Type* type = structOf({real, float3, module.arrayType(real, 2), real});
    const auto offsets = [&](Rules rules) { return layoutOf(type, rules, MatrixLayout::RowMajor).offsets; };
    EXPECT_EQ(offsets(Rules::Std140), (Offsets{0, 16, 32, 64}));
    EXPECT_EQ(offsets(Rules::Std430), (Offsets{0, 16, 28, 36}));
    EXPECT_EQ(offsets(Rules::Scalar), (Offsets{0, 4, 16, 24}));
    EXPECT_EQ(offsets(Rules::HlslConstantBuffer), (Offsets{0, 4, 16, 36}));
    EXPECT_EQ(offsets(Rules::Metal), (Offsets{0, 16, 32, 40}));
}

TEST_F(LayoutTest, MatrixOrderDecidesTheSize) {
    const Type* matrix = module.matrixType(ScalarKind::Float, 2, 3);
    EXPECT_EQ(layoutOf(matrix, Rules::Std140, MatrixLayout::RowMajor).size, 32U);
    EXPECT_EQ(layoutOf(matrix, Rules::Std140, MatrixLayout::ColumnMajor).size, 48U);
    EXPECT_EQ(layoutOf(matrix, Rules::HlslConstantBuffer, MatrixLayout::ColumnMajor).size, 40U);
}

TEST_F(LayoutTest, ImplicitBindingsFillTheGapsAfterTheLooseUniforms) {
    declare(sampler);
    declare(real);
    bind(declare(buffer), 1, 0);
    declare(structOf({buffer, sampler}));
    const Scope globals = layOut(Target::Spirv);
    EXPECT_EQ(globals.buffer.value_or(Binding{Slot::Descriptor, 9}).index, 0U);
    EXPECT_EQ(placeOf(globals.parameters[0]), std::pair(2U, 0U));
    EXPECT_EQ(placeOf(globals.parameters[3].parts[1]), std::pair(4U, 0U));
}

TEST_F(LayoutTest, ABlockTakesTheFirstFreeSet) {
    declare(module.opaqueType(OpaqueKind::ParameterBlock, structOf({real, buffer})));
    bind(declare(buffer), 0, 1);
    declare(buffer);
    EXPECT_EQ(placeOf(layOut(Target::Spirv).parameters[0].parts[0].parts[1]), std::pair(1U, 2U));
}

TEST_F(LayoutTest, AnArrayTakesOneDescriptorButManyRegisters) {
    declare(module.arrayType(buffer, 3));
    declare(buffer);
    EXPECT_EQ(placeOf(layOut(Target::Spirv).parameters[1]), std::pair(1U, 0U));
    EXPECT_EQ(placeOf(layOut(Target::Hlsl).parameters[1]), std::pair(3U, 0U));
}

TEST_F(LayoutTest, ShiftsMoveRegisters) {
    module.annotate(declare(buffer), {SemanticKind::Register, {{{}, Name("u2")}, {{}, Name("space1")}}});
    EXPECT_EQ(placeOf(layOut(Target::Spirv, {{{'u', 100, 1}}}).parameters[0]), std::pair(102U, 1U));
}

TEST_F(LayoutTest, OverlapsAreReported) {
    bind(declare(buffer), 3, 0);
    bind(declare(sampler), 3, 0);
    layOut(Target::Spirv);
    ASSERT_EQ(diagnostics.size(), 1U);
    EXPECT_EQ(diagnostics.items()[0].kind->code, "E39001");
}

TEST_F(LayoutTest, ReflectionGivesBindingsAndKeepsNamesAsText) {
    module.target = Target::Spirv;
    bind(declare(buffer, "a\"b"), 4, 2);
    const std::string json = reflectionJson(module, {}, {}, diagnostics);
    EXPECT_NE(json.find(R"("binding": {"kind": "descriptorTableSlot", "space": 2, "index": 4})"), std::string::npos);
    EXPECT_NE(json.find(R"("name": "a\u0022b")"), std::string::npos);
}

}  // namespace
}  // namespace slanglens::layout
