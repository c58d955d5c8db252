#include "server/data/npy.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "server/system/text.h"

namespace slanglens::server {
namespace {

using enum ScalarKind;

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::array<std::pair<std::string_view, ScalarKind>, 12> types{{{"f2", Half},
                                                                         {"f4", Float},
                                                                         {"f8", Double},
                                                                         {"i1", Int8},
                                                                         {"i2", Int16},
                                                                         {"i4", Int32},
                                                                         {"i8", Int64},
                                                                         {"u1", UInt8},
                                                                         {"u2", UInt16},
                                                                         {"u4", UInt32},
                                                                         {"u8", UInt64},
                                                                         {"b1", Int8}}};

[[noreturn]] void refuseHeader() { throw DataError("its header is broken"); }

/// The header is a Python dictionary. This gives the text from a key's value on.
std::string_view valueOf(std::string_view header, std::string_view key) {
    const size_t colon = header.find(':', header.find(key));
    if (colon == std::string_view::npos || trimmed(header.substr(colon + 1)).empty()) refuseHeader();
    return trimmed(header.substr(colon + 1));
}

Shape shapeIn(std::string_view value) {
    const size_t end = value.find(')');
    if (!value.starts_with('(') || end == std::string_view::npos) refuseHeader();
    Shape shape;
    for (std::string_view item : split(value.substr(1, end - 1), ',')) {
        item = trimmed(item);
        // Python 2 wrote `3L`.
        if (item.ends_with('L')) item.remove_suffix(1);
        if (item.empty()) continue;
        const auto [stop, error] = std::from_chars(item.data(), item.data() + item.size(), shape.emplace_back());
        if (error != std::errc() || stop != item.data() + item.size()) refuseHeader();
    }
    return shape;
}

/// From Fortran's order, in which the first index runs fastest.
Bytes inRowOrder(const Bytes& bytes, const Shape& shape, size_t width) {
    Bytes ordered(bytes.size());
    for (uint64_t from = 0; from < bytes.size() / width; ++from) {
        uint64_t to = 0;
        uint64_t rest = from;
        for (const uint64_t size : shape) {
            to = to * size + rest % size;
            rest /= size;
        }
        std::memcpy(&ordered[to * width], &bytes[from * width], width);
    }
    return ordered;
}

std::string readHeader(std::istream& stream, uint64_t fileSize) {
    std::string start(magic.size() + 2, '\0');
    stream.read(start.data(), std::ssize(start));
    if (start.starts_with("PK"))
        throw DataError("it is a ZIP archive, as numpy.savez and torch.save write; use numpy.save");
    if (!stream || !start.starts_with(magic)) throw DataError("it is not a NumPy array file");
    const int version = start[magic.size()];
    if (version < 1 || version > 3)
        throw DataError(fmt::format("it has version {} of the format, and not 1 to 3", version));
    uint32_t length = 0;
    stream.read(reinterpret_cast<char*>(&length), version == 1 ? 2 : 4);
    std::string header(std::min<uint64_t>(length, fileSize), '\0');
    if (!stream.read(header.data(), std::ssize(header))) throw DataError("it ends within its header");
    return header;
}

}  // namespace

NumberArray readNpy(std::unique_ptr<std::istream> stream, uint64_t fileSize) {
    const std::string header = readHeader(*stream, fileSize);
    std::string_view type = valueOf(header, "descr");
    if (type.starts_with('[')) throw DataError("its array has named fields; save one of plain numbers, or raw bytes");
    type = type.substr(1, type.find(type[0], 1) - 1);
    const bool isBigEndian = type.starts_with('>');
    const std::string_view code = type.substr(std::min(type.find_first_not_of("<>|="), type.size()));
    const auto known = std::ranges::find_if(types, [&](const auto& entry) { return entry.first == code; });
    if (known == types.end())
        throw DataError(
            fmt::format("its type is '{}', and not one of floats, integers or booleans", type.substr(0, 20)));
    const std::string_view order = valueOf(header, "fortran_order");
    if (!order.starts_with("True") && !order.starts_with("False")) refuseHeader();

    const size_t width = bytesOf(known->second);
    const uint64_t left = fileSize - static_cast<uint64_t>(stream->tellg());
    NumberArray array(known->second, shapeIn(valueOf(header, "shape")), std::move(stream));
    if (left % width != 0 || array.count() != left / width) {
        throw DataError(fmt::format("an array of the shape {} has {}, but {} follow its header", shapeText(array.shape),
                                    counted(productOf(Shape{array.count(), width}), "byte"), left));
    }
    if (!isBigEndian && !order.starts_with("True")) return array;
    Bytes bytes = array.take(array.count());
    for (size_t at = 0; isBigEndian && at < bytes.size(); at += width) std::reverse(&bytes[at], &bytes[at] + width);
    return {array.kind, array.shape,
            order.starts_with("True") ? inRowOrder(bytes, array.shape, width) : std::move(bytes)};
}

std::string npyHeader(ScalarKind kind, const Shape& shape) {
    const auto known = std::ranges::find_if(types, [&](const auto& entry) { return entry.second == kind; });
    std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                                   bytesOf(kind) == 1 ? '|' : '<', known->first, shapeText(shape));
    constexpr size_t alignment = 64;
    text.append(alignment - 1 - (magic.size() + 4 + text.size()) % alignment, ' ') += '\n';
    return std::string(magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
           static_cast<char>(text.size() / 256) + text;
}

}  // namespace slanglens::server
