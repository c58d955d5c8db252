#include "server/run/buffer_data.h"

#include <fmt/core.h>
#include <algorithm>
#include <utility>

#include "server/data/npy.h"
#include "server/data/number_text.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

constexpr uint64_t numbersInPiece = 1 << 14;

/// Whether the buffer's bytes are its numbers, all of this kind, in their order and with no gaps.
bool isDense(const interp::Input& input, ScalarKind kind) {
    const std::vector<ScalarKind> kinds = kindsOf(input);
    if (std::ranges::count(kinds, kind) != std::ssize(kinds) || interp::strideOf(input) != kinds.size() * bytesOf(kind))
        return false;
    interp::Values counting;
    Bytes dense(interp::strideOf(input));
    for (size_t index = 0; index < kinds.size(); ++index) {
        counting.push_back(Scalar::ofReal(kind, static_cast<double>(index % 127)));
        storeScalar(counting.back(), &dense[index * bytesOf(kind)]);
    }
    return interp::pack(input, counting) == dense;
}

/// The sizes that one element adds to an array's shape.
Shape shapeOfElement(const interp::Input& input) {
    if (input.element->is(ir::TypeKind::Matrix)) return {input.element->count, input.element->columns};
    const uint64_t count = kindsOf(input).size();
    return count == 1 ? Shape() : Shape{count};
}

void setTensorShape(const interp::Input& input, const Shape& sizes, interp::Buffer& buffer) {
    if (input.kind == interp::Input::Kind::Tensor) buffer.shape.assign(sizes.begin(), sizes.end());
}

}  // namespace

std::vector<ScalarKind> kindsOf(const interp::Input& input) {
    std::vector<ScalarKind> kinds;
    for (const Scalar& zero : interp::unpack(input, zeroBytes(interp::strideOf(input)))) kinds.push_back(zero.kind);
    if (kinds.empty()) throw DataError("it holds no numbers");
    return kinds;
}

interp::Values fitted(const interp::Input& input, interp::Values values) {
    const std::vector<ScalarKind> kinds = kindsOf(input);
    for (size_t at = 0; at < values.size(); ++at)
        values[at] = convertExactly(values[at], kinds[at % kinds.size()], true);
    return values;
}

interp::Buffer zerosFor(const interp::Input& input, const Shape& shape) {
    interp::Buffer buffer{zeroBytes(productOf(Shape{productOf(shape), interp::strideOf(input)}))};
    setTensorShape(input, shape, buffer);
    return buffer;
}

interp::Buffer bufferFrom(const interp::Input& input, NumberArray array, Shape& shape) {
    const std::vector<ScalarKind> kinds = kindsOf(input);
    if (array.isImage && input.element->is(ir::TypeKind::Vector)) array = withChannels(std::move(array), kinds.size());
    shape = array.shape;
    // Rows of another length would be cut across, which nobody means.
    size_t outer = shape.size();
    while (outer > 0 && productOf(std::span(shape).subspan(outer)) < kinds.size()) --outer;
    const bool hasRows = productOf(std::span(shape).subspan(outer)) == kinds.size();
    if (array.count() % kinds.size() != 0 || (!hasRows && shape.size() > 1)) {
        throw DataError(fmt::format("its shape is {}, and each '{}' takes {}", shapeText(shape),
                                    ir::toString(input.element), counted(kinds.size(), "number")));
    }
    const Shape sizes = hasRows ? Shape(shape.begin(), shape.begin() + outer) : Shape{array.count() / kinds.size()};
    if (isDense(input, array.kind)) {
        interp::Buffer buffer{array.take(array.count())};
        setTensorShape(input, sizes, buffer);
        return buffer;
    }
    interp::Buffer buffer = zerosFor(input, sizes);
    const double unit = array.isImage && isFloat(kinds[0]) ? array.unit() : 1;
    const uint64_t step = std::max<uint64_t>(numbersInPiece / kinds.size(), 1) * kinds.size();
    auto next = buffer.bytes.begin();
    for (uint64_t done = 0; done < array.count(); done += step) {
        interp::Values values(std::min(step, array.count() - done));
        const Bytes bytes = array.take(values.size());
        for (size_t at = 0; at < values.size(); ++at) {
            values[at] = loadScalar(array.kind, &bytes[at * bytesOf(array.kind)]);
            if (unit != 1) values[at] = Scalar::ofReal(ScalarKind::Double, values[at].real() / unit);
        }
        next = std::ranges::copy(interp::pack(input, fitted(input, std::move(values))), next).out;
    }
    return buffer;
}

void forEachPiece(const interp::Input& input, const Bytes& bytes,
                  const std::function<void(const interp::Values&)>& visit) {
    const uint64_t stride = interp::strideOf(input);
    const uint64_t step =
        std::max<uint64_t>(numbersInPiece * sizeof(float) / std::max<uint64_t>(stride, 1), 1) * stride;
    for (uint64_t done = 0; stride != 0 && done < bytes.size(); done += step) {
        Bytes piece(&bytes[done], &bytes[done] + std::min(step, bytes.size() - done));
        piece.resize((piece.size() + stride - 1) / stride * stride);
        visit(interp::unpack(input, piece));
    }
}

Bytes fileOf(const interp::Input& input, Bytes bytes, Shape shape, FileKind kind) {
    if (kind == FileKind::Raw) return bytes;
    const std::vector<ScalarKind> kinds = kindsOf(input);
    const uint64_t stride = interp::strideOf(input);
    const uint64_t length = (bytes.size() + stride - 1) / stride;
    if (shape.empty() || productOf(shape) != length * kinds.size()) {
        if (shape.empty() || productOf(shape) != length) shape = {length};
        for (const uint64_t size : shapeOfElement(input)) shape.push_back(size);
    }
    const bool isMixed = std::ranges::count(kinds, kinds[0]) != std::ssize(kinds);
    const ScalarKind common = isMixed                        ? ScalarKind::Double
                              : kinds[0] == ScalarKind::Bool ? ScalarKind::UInt32
                                                             : kinds[0];
    if (bytes.size() % stride == 0 && isDense(input, common)) return fileOf({common, shape, std::move(bytes)}, kind);
    Bytes numbers = zeroBytes(productOf(shape) * bytesOf(common));
    uint8_t* next = numbers.data();
    forEachPiece(input, bytes, [&](const interp::Values& values) {
        for (const Scalar& value : values) {
            const Scalar held = convert(value, common);
            if (isInteger(value.kind) && convert(held, value.kind) != value)
                throw DataError(
                    fmt::format("fields of several types go into 'float64', which cannot hold {}", value.toString()));
            storeScalar(held, std::exchange(next, next + bytesOf(common)));
        }
    });
    return fileOf({common, shape, std::move(numbers)}, kind);
}

Picture pictureOf(NumberArray array) {
    if (array.shape.size() == 2) array.shape.push_back(1);
    if (array.shape.size() != 3 || array.shape[2] < 1 || array.shape[2] > 4)
        throw DataError(
            "an image needs rows, columns and up to four channels; give the buffer a shape, as in zeros:480x640");
    const uint64_t channels = array.shape[2];
    const Bytes bytes = array.take(array.count());
    Picture picture(static_cast<uint32_t>(array.shape[1]), static_cast<uint32_t>(array.shape[0]));
    const uint8_t* next = bytes.data();
    for (Picture::Pixel& pixel : picture.pixels) {
        pixel[3] = 1;
        for (uint64_t channel = 0; channel < channels; ++channel, next += bytesOf(array.kind))
            pixel[channel] = static_cast<float>(loadScalar(array.kind, next).real());
        if (channels == 1) pixel[1] = pixel[2] = pixel[0];
    }
    return picture;
}

Bytes fileOf(NumberArray array, FileKind kind) {
    if (kind == FileKind::Npy) {
        const std::string header = npyHeader(array.kind, array.shape);
        Bytes bytes = array.take(array.count());
        bytes.insert(bytes.begin(), header.begin(), header.end());
        return bytes;
    }
    const bool holdsLevels = !isFloat(array.kind) && (kind == FileKind::Png || kind == FileKind::Jpeg);
    const size_t channels = array.shape.size() == 3 && array.shape[2] == 4 ? 4 : 3;
    Picture picture = pictureOf(std::move(array));
    for (size_t channel = 0; holdsLevels && channel < channels; ++channel) {
        for (Picture::Pixel& pixel : picture.pixels) pixel[channel] /= 255;
    }
    const std::string file = encodePicture(picture, kind);
    return {file.begin(), file.end()};
}

}  // namespace slanglens::server
