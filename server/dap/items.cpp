#include "server/dap/items.h"

#include <fmt/format.h>

#include "server/system/text.h"

namespace slanglens::server::dap {
namespace {

using debug::Value;

constexpr uint32_t quadSize = 4;
constexpr uint64_t rangeLength = 1000;

template <typename T>
std::vector<T> pageOf(std::vector<T> all, uint64_t first, uint64_t count) {
    all.erase(all.begin(), all.begin() + static_cast<ptrdiff_t>(std::min<uint64_t>(first, all.size())));
    all.resize(std::min<uint64_t>(count, all.size()));
    return all;
}

Item folder(std::string name, std::function<std::vector<Item>()> list) {
    return {.name = std::move(name), .children = [list = std::move(list)](uint64_t first, uint64_t count) {
                return pageOf(list(), first, count);
            }};
}

bool isShared(const Value& value) {
    return value.variable != nullptr && value.variable->kind == ir::SourceVariable::Kind::GroupShared;
}

}  // namespace

Item Items::itemOf(Value value, std::string expression, size_t width) {
    Item item{value.name, recording_.text(value, width), value.typeName, expression};
    item.isIndexed = value.kind == Value::Kind::Array || value.kind == Value::Kind::Buffer;
    item.childCount = value.partCount;
    if (value.partCount != 0) {
        item.children = [this, value, expression = std::move(expression)](uint64_t first, uint64_t count) {
            std::vector<Item> items;
            if (first >= value.partCount) return items;
            for (Value& part : recording_.parts(value, first, std::min(count, value.partCount - first))) {
                const std::string step = value.kind == Value::Kind::Pointer ? "[0]"
                                         : part.name.starts_with('[')       ? part.name
                                                                            : "." + part.name;
                items.push_back(itemOf(std::move(part), expression + step));
            }
            return items;
        };
    }
    item.value = std::move(value);
    return item;
}

Item Items::itemOf(eval::Value value) {
    Item item{value.name, eval::toText(value)};
    item.childCount = value.parts.size();
    if (value.parts.empty()) return item;
    item.children = [parts = std::move(value.parts)](uint64_t first, uint64_t count) {
        std::vector<Item> items;
        for (uint64_t index = first; index < parts.size() && items.size() < count; ++index) {
            items.push_back(itemOf(parts[index]));
            if (items.back().name.empty()) items.back().name = fmt::format("[{}]", index);
        }
        return items;
    };
    return item;
}

std::vector<Item> Items::listOf(std::vector<Value> values) {
    std::vector<Item> items;
    for (const Value& value : values) {
        items.push_back(itemOf(value, value.name));
        if (std::optional<Value> derivative = recording_.derivativeOf(value)) {
            derivative->name = value.name + (value.isTangent ? ".tangent" : ".grad");
            items.push_back(itemOf(*derivative, derivative->name));
        }
    }
    return items;
}

Item Items::across(const std::string& expression, Spot spot, uint32_t width) {
    const std::span<const debug::ThreadInfo> threads = recording_.threads();
    const Thread first = spot.thread / width * width;
    std::vector<Item> lanes;
    std::vector<std::string> texts;
    for (Thread thread = first; thread < std::min<size_t>(first + width, threads.size()); ++thread) {
        const bool isActive = recording_.isActive(spot.position, thread);
        Item& lane = lanes.emplace_back(Item{.text = "inactive"});
        try {
            if (isActive) lane = evaluate(expression, {spot.position, thread, spot.frame}, 40);
        } catch (const Refusal& refusal) {
            if (thread == spot.thread) throw;
            lane.text = refusal.what();
        }
        lane.name = threads[thread].name;
        // It would mean the value in the thread of the frame.
        lane.expression.clear();
        texts.push_back(isActive ? lane.text : "-");
    }
    Item item = folder(expression, [lanes] { return lanes; });
    item.text = fmt::format("[{}]", fmt::join(texts, ", "));
    item.expression = expression + (width == quadSize ? ".quad" : ".wave");
    item.childCount = lanes.size();
    return item;
}

Item Items::evaluate(const std::string& expression, Spot spot, size_t width) {
    const std::string text(trimmed(expression));
    try {
        Result result = watches_.evaluate(text, spot);
        if (Value* value = std::get_if<Value>(&result)) return itemOf(std::move(*value), text, width);
        Item item = itemOf(std::move(std::get<Computed>(result).value));
        item.type = std::get<Computed>(result).type;
        return item;
    } catch (const Refusal&) {
        // A real field of that name comes first.
        if (!text.ends_with(".wave") && !text.ends_with(".quad")) throw;
        const std::string subject = text.substr(0, text.rfind('.'));
        watches_.evaluate(subject, spot);
        return across(subject, spot, text.ends_with(".quad") ? quadSize : debug::waveSize);
    }
}

std::vector<Item> Items::scopes(Spot spot) {
    const auto locals = [this, spot] { return listOf(recording_.locals(spot.position, spot.thread, spot.frame)); };
    std::vector<Item> scopes{folder("Locals", locals)};
    for (const bool wantsShared : {false, true}) {
        const auto globals = [this, spot, wantsShared] {
            std::vector<Value> values = recording_.globals(spot.position, spot.thread);
            std::erase_if(values, [&](const Value& value) { return isShared(value) != wantsShared; });
            return values;
        };
        if (globals().empty()) continue;
        scopes.push_back(
            folder(wantsShared ? "Group memory" : "Globals", [this, globals] { return listOf(globals()); }));
    }
    const size_t threads = recording_.threads().size();
    for (const uint32_t width : {debug::waveSize, quadSize}) {
        if (threads <= (width == quadSize ? 1 : quadSize)) continue;
        scopes.push_back(folder(width == quadSize ? "Quad" : "Wave", [this, spot, width, locals] {
            std::vector<Item> items;
            for (const Item& local : locals()) items.push_back(across(local.expression, spot, width));
            return items;
        }));
    }
    return scopes;
}

Item Items::inRanges(Item item, uint64_t first) {
    if (item.childCount <= rangeLength) return item;
    uint64_t length = rangeLength;
    while (item.childCount > length * rangeLength) length *= rangeLength;
    Item ranges = folder(item.name, [item, first, length] {
        std::vector<Item> runs;
        for (uint64_t start = 0; start < item.childCount; start += length) {
            const uint64_t size = std::min(length, item.childCount - start);
            Item run{.name = fmt::format("[{}..{}]", first + start, first + start + size - 1), .childCount = size};
            run.children = [all = item.children, start, size](uint64_t from, uint64_t count) {
                return from < size ? all(start + from, std::min(count, size - from)) : std::vector<Item>();
            };
            runs.push_back(inRanges(std::move(run), first + start));
        }
        return runs;
    });
    ranges.childCount = (item.childCount + length - 1) / length;
    return ranges;
}

}  // namespace slanglens::server::dap
