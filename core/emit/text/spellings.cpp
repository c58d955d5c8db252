#include "emit/text/spellings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/target_info.h"

namespace slanglens::emit {

using namespace ir;

namespace {

using Row = std::array<std::string_view, 5>;

constexpr auto spellings = [] {
    std::array<Row, opCount> rows{};
#define SPELLING(op, ...) rows[indexOf(Op::op)] = {__VA_ARGS__};
#include "emit/text/spellings.def"
#undef SPELLING
    return rows;
}();

size_t columnOf(Target target) { return static_cast<size_t>(infoOf(target).functions); }

std::string waveSpelling(const Inst* inst, Target target) {
    static constexpr std::array<Row, 7> operations{{{"Sum", "Add", "sum", "Add"},
                                                    {"Product", "Mul", "product", "Mul"},
                                                    {"Min", "Min", "min", "Min"},
                                                    {"Max", "Max", "max", "Max"},
                                                    {"BitAnd", "And", "and", "And"},
                                                    {"BitOr", "Or", "or", "Or"},
                                                    {"BitXor", "Xor", "xor", "Xor"}}};
    static constexpr Row reductions{"WaveActive", "subgroup", "simd_", "subgroup"};
    static constexpr Row prefixes{"WavePrefix", "subgroupExclusive", "simd_prefix_exclusive_", "subgroupExclusive"};
    const auto operation = static_cast<WaveOperation>(inst->immediate);
    const size_t column = columnOf(target);
    if (inst->op == Op::WavePrefix && operation > WaveOperation::Product &&
        !infoOf(target).has(TargetInfo::reducesAnyType))
        return {};
    if (inst->type->scalar == ScalarKind::Bool && !infoOf(target).has(TargetInfo::reducesAnyType)) {
        static constexpr std::array<Row, 3> votes{{{"WaveActiveAllTrue", "", "simd_all", "subgroupAll"},
                                                   {"WaveActiveAnyTrue", "", "simd_any", "subgroupAny"},
                                                   {}}};
        return std::string(votes.at(static_cast<size_t>(operation) - static_cast<size_t>(WaveOperation::And))[column]);
    }
    return fmt::format("{}{}", (inst->op == Op::WavePrefix ? prefixes : reductions)[column],
                       operations.at(static_cast<size_t>(operation))[column]);
}

}  // namespace

std::string_view spellingOf(Op op, Target target) { return spellings[indexOf(op)][columnOf(target)]; }

std::string spellingOf(const Inst* inst, Target target) {
    const size_t column = columnOf(target);
    const auto variant = static_cast<size_t>(inst->immediate);
    if (inst->op == Op::WaveReduce || inst->op == Op::WavePrefix) return waveSpelling(inst, target);
    if (inst->op == Op::QuadSwap) {
        static constexpr std::array<Row, 3> swaps{
            {{"QuadReadAcrossX", "subgroupQuadSwapHorizontal", "quad_shuffle_xor($0, 1)", "quadSwapX"},
             {"QuadReadAcrossY", "subgroupQuadSwapVertical", "quad_shuffle_xor($0, 2)", "quadSwapY"},
             {"QuadReadAcrossDiagonal", "subgroupQuadSwapDiagonal", "quad_shuffle_xor($0, 3)", "quadSwapDiagonal"}}};
        return std::string(swaps.at(variant)[column]);
    }
    if (!isScreenDerivative(inst->op)) return std::string(spellingOf(inst->op, target));
    static constexpr Row stems{"dd", "dFd", "dfd", "dpd"};
    static constexpr std::array<Row, 3> precisions{
        {{}, {"_coarse", "Coarse", "", "Coarse"}, {"_fine", "Fine", "", "Fine"}}};
    if (stems[column].empty()) return {};
    return fmt::format("{}{}{}", stems[column], inst->op == Op::DerivativeX ? 'x' : 'y',
                       precisions.at(variant)[column]);
}

std::string spelledNames(Target target) {
    std::string words;
    for (const Row& row : spellings) {
        for (const char letter : row[columnOf(target)])
            words += std::isalnum(letter) != 0 || letter == '_' ? letter : ' ';
        words += ' ';
    }
    return words;
}

bool repeatsOperand(std::string_view pattern) {
    for (size_t at = pattern.find('$'); at != std::string_view::npos && at + 1 < pattern.size();
         at = pattern.find('$', at + 1)) {
        if (std::isdigit(pattern[at + 1]) != 0 && pattern.find(pattern.substr(at, 2), at + 2) != std::string_view::npos)
            return true;
    }
    return false;
}

}  // namespace slanglens::emit
