// What stands beside the code of a file under its examples. It is plain data, in bytes of one text.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace slanglens::server {

struct ValueNote {
    /// What a hover is over.
    uint32_t begin = 0;
    uint32_t end = 0;
    uint32_t hintOffset = 0;
    std::string label;
    /// Lines of plain text.
    std::string whole;
};

enum class ValueScope : uint8_t { Example, Call, Trip };

/// Where there is something to choose.
struct ValueControl {
    ValueScope scope = ValueScope::Example;
    /// The start of the example, of the function's name, or of the loop.
    uint32_t anchor = 0;
    /// Where it is offered.
    uint32_t begin = 0;
    uint32_t end = 0;
    uint32_t hintOffset = 0;
    /// It may be empty.
    std::string label;
    uint32_t count = 0;
    /// From 1. Zero is all of a loop's trips, or an example that is not shown.
    uint32_t chosen = 0;
};

struct ValueChoice {
    std::string path;
    ValueScope scope = ValueScope::Example;
    uint32_t anchor = 0;
    uint32_t number = 0;
};

struct ShownValues {
    std::vector<ValueNote> notes;
    std::vector<ValueControl> controls;
    /// The code that did not run, from and to.
    std::vector<std::pair<uint32_t, uint32_t>> untaken;

    void append(const ShownValues& more) {
        notes.insert(notes.end(), more.notes.begin(), more.notes.end());
        controls.insert(controls.end(), more.controls.begin(), more.controls.end());
        untaken.insert(untaken.end(), more.untaken.begin(), more.untaken.end());
    }
};

}  // namespace slanglens::server
