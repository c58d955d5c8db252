// The tree of scopes and variables that a client shows for a frame.
#pragma once

#include "server/dap/watches.h"

namespace slanglens::server::dap {

struct Item {
    std::string name;
    std::string text;
    std::string type;
    /// An expression for it. It may be empty.
    std::string expression;
    /// Set when it is a part of the program's state.
    std::optional<debug::Value> value;
    /// Those of an array or a buffer come by the page.
    bool isIndexed = false;
    uint64_t childCount = 0;
    /// Null when it has none.
    std::function<std::vector<Item>(uint64_t first, uint64_t count)> children;
};

class Items {
public:
    Items(Debuggee& debuggee, Watches& watches) : recording_(*debuggee.recording), watches_(watches) {}

    /// Locals, and where there are any, globals, the group's memory, the quad and the wave.
    std::vector<Item> scopes(Spot spot);
    /// With `.wave` or `.quad` at its end, the expression is evaluated in each thread of that. Throws `Refusal`.
    Item evaluate(const std::string& expression, Spot spot, size_t width = 120);
    /// For a client that cannot ask for pages: the same item, with a child for each run of its children.
    static Item inRanges(Item item, uint64_t first = 0);

private:
    Item itemOf(debug::Value value, std::string expression, size_t width = 120);
    static Item itemOf(eval::Value value);
    /// Each with its gradient or its tangent after it.
    std::vector<Item> listOf(std::vector<debug::Value> values);
    Item across(const std::string& expression, Spot spot, uint32_t width);

    debug::Recording& recording_;
    Watches& watches_;
};

}  // namespace slanglens::server::dap
