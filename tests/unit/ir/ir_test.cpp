// Scalar arithmetic, the verifier and the optimizer, on IR that is built by hand.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/diagnostic.h"
#include "ir/builder.h"
#include "ir/verifier.h"
#include "opt/passes.h"

namespace slanglens::ir {
namespace {

TEST(Scalar, EveryHalfSurvivesItsBits) {
    for (uint64_t bits = 0; bits < 0x10000; ++bits) {
        const Scalar value = Scalar::ofBits(ScalarKind::Half, bits);
        EXPECT_TRUE(std::isnan(value.real()) || value.bits() == bits) << bits;
    }
    EXPECT_EQ(Scalar::ofReal(ScalarKind::Half, 2049).real(), 2048);
    EXPECT_TRUE(std::isinf(Scalar::ofReal(ScalarKind::Half, 65520).real()));
}

TEST(Scalar, IntegersWrapAndDoNotTrap) {
    const auto integer = [](int64_t value) { return Scalar::ofInteger(ScalarKind::Int64, value); };
    EXPECT_EQ(evaluate(BinaryOp::Divide, integer(INT64_MIN), integer(-1)), integer(INT64_MIN));
    EXPECT_EQ(evaluate(BinaryOp::Remainder, integer(-7), integer(3)), integer(-1));
    EXPECT_FALSE(evaluate(BinaryOp::Divide, integer(1), integer(0)));
    EXPECT_EQ(Scalar::ofInteger(ScalarKind::Int8, 200).payload, -56);
    EXPECT_EQ(Scalar::ofBits(ScalarKind::Float, 0x7F800001).bits(), 0x7F800001U);
}

class Ir : public testing::Test {
protected:
    Ir() { module.roots.push_back(function); }

    size_t count(Op op) const {
        const std::vector<Inst*> insts = allInsts(function->body);
        return static_cast<size_t>(
            std::count_if(insts.begin(), insts.end(), [op](const Inst* inst) { return inst->op == op; }));
    }

    /// `for (i = 0; i < limit; i++) sum += i; return sum;`
    Inst* sumBelow(Inst* limit) {
        Inst* sum = builder.variableWith(module.intConstant(0));
        Inst* counter = builder.variableWith(module.intConstant(0));
        Inst* loop = builder.makeLoop();
        Builder body = builder.at(loop->regions[0]);
        body.at(body.makeIf(body.binary(Op::Less, body.load(counter), limit))->regions[1]).makeBreak(loop);
        body.store(sum, body.add(body.load(sum), body.load(counter)));
        Builder step = builder.at(loop->regions[1]);
        step.store(counter, step.add(step.load(counter), module.intConstant(1)));
        builder.makeReturn(builder.load(sum));
        return loop;
    }

    Module module;
    Function* function = module.addFunction(Name("f"), module.intType());
    Inst* input = module.addParameter(function, Name("n"), module.intType());
    Builder builder{module, function->body};
    Diagnostics diagnostics;
};

TEST_F(Ir, VerifierRefusesAValueFromAnotherRegion) {
    Inst* inner = builder.at(builder.makeBlock()->regions[0]).add(input, input);
    builder.makeReturn(inner);
    EXPECT_THROW(verify(module, "test"), InternalError);
}

TEST_F(Ir, VerifierRefusesMixedTypes) {
    builder.makeReturn(builder.add(input, module.uintConstant(1)));
    EXPECT_THROW(verify(module, "test"), InternalError);
}

TEST_F(Ir, UnrollingFoldsACountedLoop) {
    module.annotate(sumBelow(module.intConstant(12)), {AttributeKind::ForceUnroll, {}});
    opt::unrollLoops(module, function, diagnostics);
    EXPECT_FALSE(diagnostics.hasErrors());
    EXPECT_EQ(constantInteger(function->body->last->operand(0)), 66);
}

TEST_F(Ir, UnrollingReportsALoopWithNoKnownEnd) {
    Inst* loop = sumBelow(input);
    loop->immediate = 4;
    module.annotate(loop, {AttributeKind::ForceUnroll, {}});
    opt::unrollLoops(module, function, diagnostics);
    EXPECT_TRUE(diagnostics.hasErrors());
}

TEST_F(Ir, StoresThatTheNextIterationReadsStay) {
    sumBelow(input);
    opt::simplify(module, function);
    verify(module, "test");
    EXPECT_EQ(count(Op::Store), 4U);
}

TEST_F(Ir, AStoreAtAnUnknownIndexHidesWhatWasKnown) {
    Inst* array = builder.variableWith(module.zero(module.arrayType(module.intType(), 4)));
    builder.store(builder.elementAddress(array, input), module.intConstant(7));
    builder.makeReturn(builder.load(builder.partAddress(array, 2)));
    opt::simplify(module, function);
    EXPECT_EQ(function->body->last->operand(0)->op, Op::Load);
}

}  // namespace
}  // namespace slanglens::ir
