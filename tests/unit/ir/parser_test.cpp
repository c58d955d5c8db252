#include "ir/parser.h"

#include <gtest/gtest.h>

#include "ir/printer.h"
#include "ir/verifier.h"

namespace slanglens::ir {
namespace {

std::string errorIn(std::string_view text) {
    Module module;
    try {
        parse(text, module);
    } catch (const ParseError& error) {
        return error.what();
    }
    return "no error";
}

constexpr std::string_view awkward = R"ir(struct Node {
    next: Node device*
    `a b`: half[2][] by_row [semantic("A\"\n\001")]
}

global @n: int uniform* = -3 [vk::constant_id(7)]
global @n'1: float[3 @n] private* [numthreads(@n, 1, 1)]

func f(%x: double) -> double

root func f'1(inout %node: Node*, %x: uint64_t) -> float2 {
    %0: double = call f(double(-inf))
    %x.1: uint64_t = add %x, uint64_t(18446744073709551615)
    %1: float2 = swizzle float3(1e-10, nan, -0.0).zx
    spirv_asm %1 asm { %id : <float> = OpFoo $0 "s" 4 ( A | B ) ; }
    %switch: switch 1u {
    case -1, 2:
        break %switch
    default, 3:
    }
    return float2(undefined)
}
)ir";

TEST(Parser, ReadsWhatThePrinterWrites) {
    Module module;
    parse(awkward, module);
    verify(module, "parsing");
    EXPECT_EQ(printExactly(module), awkward);
}

TEST(Parser, NamesTheLineOfAMistake) {
    EXPECT_EQ(errorIn("func f() {\n\n    store %a, 1\n}"), "line 3: 'a' is not declared");
    EXPECT_EQ(errorIn("func f() {\n    frobnicate\n}"), "line 2: 'frobnicate' is no instruction here");
    EXPECT_EQ(errorIn("func f() {\n    %0: int = add 1\n}"), "line 2: the number of operands is wrong");
    EXPECT_EQ(errorIn("func f()\nfunc f()"), "line 2: 'f' is declared twice");
    EXPECT_EQ(errorIn("func f() [nothing]"), "line 1: there is no annotation 'nothing'");
    EXPECT_EQ(errorIn("global @g: int far*"), "line 1: there is no address space 'far'");
}

TEST(Parser, RefusesOrReadsEveryBeginningOfAText) {
    size_t refused = 0;
    for (size_t length = 0; length < awkward.size(); ++length)
        refused += errorIn(awkward.substr(0, length)).starts_with("line ") ? 1 : 0;
    EXPECT_GT(refused, awkward.size() / 2);
}

}  // namespace
}  // namespace slanglens::ir
