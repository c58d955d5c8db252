// Columns of many places in one text, without counting a long line from its start for each.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "server/system/text.h"

namespace slanglens::server {

/// It must not outlive a change of the texts that it has seen.
class ColumnCounter {
public:
    explicit ColumnCounter(Encoding encoding) : encoding_(encoding) {}

    /// The units in `before`, which starts where a line does.
    size_t count(std::string_view before);

private:
    struct Mark {
        size_t bytes = 0;
        size_t units = 0;
    };

    Encoding encoding_;
    /// For each long line, by its start: counts at even steps along it.
    std::map<const char*, std::vector<Mark>> marks_;
};

}  // namespace slanglens::server
