#include "server/system/columns.h"

#include <algorithm>

namespace slanglens::server {

size_t ColumnCounter::count(std::string_view before) {
    constexpr size_t step = 128;
    constexpr size_t longestCharacter = 4;
    if (before.size() <= 2 * step) return countUnits(before, encoding_);
    std::vector<Mark>& marks = marks_[before.data()];
    if (marks.empty()) marks.emplace_back();
    // A mark falls between two characters, and far enough from the end that the cut there cannot have moved it.
    while (marks.back().bytes + (step + 1) * longestCharacter < before.size()) {
        const std::string_view rest = before.substr(marks.back().bytes);
        const size_t bytes = bytesOfUnits(rest, step, Encoding::Utf32);
        marks.push_back(
            {marks.back().bytes + bytes, marks.back().units + countUnits(rest.substr(0, bytes), encoding_)});
    }
    const Mark& last = *(std::ranges::upper_bound(marks, before.size(), {}, &Mark::bytes) - 1);
    return last.units + countUnits(before.substr(last.bytes), encoding_);
}

}  // namespace slanglens::server
