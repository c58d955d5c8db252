#include "server/lsp/previews.h"

#include <algorithm>
#include <mutex>

#include "base/paths.h"
#include "protocol/uri.h"
#include "server/features/examples.h"
#include "server/features/pictures.h"
#include "server/features/views.h"
#include "server/lsp/examples.h"
#include "server/lsp/launches.h"
#include "server/run/display.h"
#include "server/run/preview.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

/// More would hold up other answers on their way to the client.
constexpr uint32_t mostLivePixels = 1U << 22;
constexpr size_t mostPrintedBytes = 1 << 16;

template <typename T>
T valueIn(const Json& object, const char* key, T otherwise = {}) {
    const Json& value = lookup(object, key);
    return value.is_null() ? otherwise : value.get<T>();
}

PreviewQuery queryOf(const Request& request, const Document& document, const Json& params) {
    const auto entry = valueIn<std::string>(params, "entry");
    const auto function = valueIn<std::string>(params, "function");
    std::optional<uint32_t> offset;
    if (const Json& position = lookup(params, "position"); !position.is_null())
        offset = request.client.offset(document.source(), position);
    const auto device = valueIn<std::string>(params, "device", "cpu");
    if (device != "cpu" && device != "vulkan") throw Refusal("'" + device + "' is not a device: use cpu or vulkan");
    PreviewQuery query{
        .version = fmt::format("{} {} {} {} {}", request.analysis.revision(), document.path(), entry, function,
                               offset.value_or(0)),
        .subject = [=](Diagnostics& diagnostics) { return subjectAt(document, entry, function, offset, diagnostics); },
        .usesVulkan = device == "vulkan",
        .checks = valueIn(params, "checks", true),
        .frame = {valueIn(params, "width", 512U), valueIn(params, "height", 512U),
                  std::clamp(valueIn(params, "coarseness", 1U), 1U, mostPictureSide), valueIn<double>(params, "time"),
                  valueIn<uint32_t>(params, "frame"), valueIn<std::array<double, 4>>(params, "mouse"),
                  valueIn<std::vector<std::string>>(params, "keys")},
        .restarts = valueIn<bool>(params, "restart"),
        .values = valueIn<decltype(PreviewQuery::values)>(params, "values"),
        .files = valueIn<decltype(PreviewQuery::files)>(params, "files"),
        .derivative = valueIn<std::string>(params, "derivative"),
        .isForward = valueIn<bool>(params, "forward")};
    if (const auto step = valueIn<double>(params, "step"); step > 0) query.step = step;
    if (!isDrawableSize(query.frame.width, query.frame.height) ||
        query.frame.width * query.frame.height > mostLivePixels)
        throw Refusal(
            fmt::format("a preview has from 1 to {} pixels; use 'slanglens render' for more", mostLivePixels));
    return query;
}

/// A pixel's red, green and blue are four letters of Base64.
std::string encoded(const Picture& picture) {
    constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text(4 * picture.pixels.size(), ' ');
    char* next = text.data();
    for (const Picture::Pixel& pixel : picture.pixels) {
        const uint32_t bits = asByte(pixel[0]) << 16 | asByte(pixel[1]) << 8 | asByte(pixel[2]);
        for (const int shift : {18, 12, 6, 0}) *next++ = letters[bits >> shift & 63];
    }
    return text;
}

std::vector<Picture> shown(const PreviewFrame& frame) {
    if (!frame.picture || frame.picture->pixels.empty()) return {};
    return frame.slopes ? shownSlopes(*frame.picture, *frame.slopes) : std::vector{shownPicture(*frame.picture)};
}

Json controlList(const std::vector<Control>& controls) {
    constexpr std::array kinds{"real", "integer", "toggle", "colour", "file"};
    Json list = Json::array();
    for (const Control& control : controls) {
        list.push_back(
            {{"name", control.name}, {"kind", kinds[static_cast<size_t>(control.kind)]}, {"start", control.start}});
        if (control.range) list.back()["range"] = *control.range;
        if (!control.url.empty()) list.back()["url"] = control.url;
    }
    return list;
}

}  // namespace

struct Previews::State {
    std::map<std::string, Preview> previews;
    std::mutex mutex;
    std::map<std::string, std::shared_ptr<const PreviewFrame>> lastFrames;
};

Previews::Previews() : state_(std::make_unique<State>()) {}
Previews::~Previews() = default;

Json Previews::render(Request& request) {
    // While a preview plays, this worker has no pause in which to look.
    request.analysis.pollDisk();
    const Document document = request.document();
    const auto id = valueIn<std::string>(request.params, "id");
    Preview& preview = state_->previews[id];
    const auto frame = std::make_shared<const PreviewFrame>(
        preview.draw(request.analysis.workspace(), queryOf(request, document, request.params)));

    Json result = {{"choices", drawableNamesOf(document)},
                   {"diagnostics", request.diagnostics(frame->transcript.diagnostics, document.file)}};
    for (size_t index = 0; index < frame->transcript.diagnostics.size(); ++index) {
        if (Json launch = launchOfFinding(frame->transcript.diagnostics.items()[index]); !launch.is_null())
            result["diagnostics"][index]["data"] = std::move(launch);
    }
    if (!frame->picture) return result;
    const Scene& scene = *preview.scene();
    Json& drawn = result["drawn"] = {{"name", scene.name},
                                     {"width", frame->picture->width},
                                     {"height", frame->picture->height},
                                     {"controls", controlList(frame->controls)},
                                     {"differentiable", scene.differentiable},
                                     {"moves", scene.moves()},
                                     {"hasState", !scene.isPainted()},
                                     {"isFirst", frame->isFirst},
                                     {"printed", frame->transcript.printed.substr(0, mostPrintedBytes)}};
    if (const std::optional<SlopeImages>& slopes = frame->slopes) {
        drawn["slopes"] = {{"mode", frame->mode},
                           {"step", slopes->step},
                           {"scale", slopes->scale},
                           {"differs", slopes->count(Agreement::Differs)},
                           {"jumps", slopes->count(Agreement::Jumps)}};
    }
    // The images need no escaping, which would take longer than making them.
    std::string text = protocol::dump(result);
    text.back() = ',';
    text += R"("images":[)";
    for (const Picture& picture : shown(*frame)) text += (text.back() == '[' ? "\"" : ",\"") + encoded(picture) + '"';
    const std::lock_guard lock(state_->mutex);
    state_->lastFrames[id] = frame;
    return protocol::serialized(text += "]}");
}

Json Previews::close(Request& request) {
    const auto id = valueIn<std::string>(request.params, "id");
    state_->previews.erase(id);
    const std::lock_guard lock(state_->mutex);
    state_->lastFrames.erase(id);
    return nullptr;
}

Json Previews::pixel(Request& request) {
    const std::lock_guard lock(state_->mutex);
    const auto last = state_->lastFrames.find(valueIn<std::string>(request.params, "id"));
    const auto x = request.params.at("x").get<uint64_t>();
    const auto y = request.params.at("y").get<uint64_t>();
    if (last == state_->lastFrames.end()) return nullptr;
    const PreviewFrame& frame = *last->second;
    if (x >= frame.picture->width || y >= frame.picture->height) return nullptr;
    // As text, since JSON has no NaN.
    const auto valuesIn = [&](const Picture& picture) {
        std::vector<std::string> values;
        for (const float value : picture.pixels[y * picture.width + x]) values.push_back(fmt::format("{:g}", value));
        return values;
    };
    Json result = {{"value", valuesIn(*frame.picture)}};
    if (frame.slopes)
        result.update(
            {{"derivative", valuesIn(frame.slopes->derivative)}, {"difference", valuesIn(frame.slopes->differences)}});
    return result;
}

Json addPixelExample(Request& request, const Json& argument) {
    const Document document = request.documentAt(argument.at("uri"));
    const auto [x, y] = argument.at("pixel").get<std::array<uint32_t, 2>>();
    return applyEdits(request, {exampleOfPixel(document, queryOf(request, document, argument), x, y)}, "Add example");
}

Json renderToFile(Request& request, const Json& argument) {
    const Document document = request.documentAt(argument.at("uri"));
    const PreviewQuery query = queryOf(request, document, argument);
    Preview preview;
    const PreviewFrame frame = preview.draw(request.analysis.workspace(), query);
    refuseOnError(document, frame.transcript.diagnostics);
    if (!query.derivative.empty() && !frame.slopes)
        throw Refusal(fmt::format("'{}' has no derivative by '{}'", preview.scene()->name, query.derivative));
    const std::vector<Picture> pictures = shown(frame);
    std::string name = preview.scene()->name.substr(0, 150);
    std::ranges::replace_if(name, std::not_fn(isWordCharacter), '_');
    const std::string path =
        fmt::format("{}/views/{:016x}/{}.{}", cacheFolder(), std::hash<std::string>()(document.path()), name,
                    pictures.empty() ? "txt" : "png");
    writeReadOnlyFile(path,
                      pictures.empty() ? frame.transcript.printed : encodePicture(sideBySide(pictures), FileKind::Png));
    const std::string uri = protocol::uriOfPath(path);
    const std::vector<Diagnostic>& warnings = frame.transcript.diagnostics.items();
    if (!warnings.empty()) request.client.show(Client::MessageType::Warning, warnings.back().message);
    if (!valueIn(argument, "show", true)) return uri;
    if (request.client.can("window/showDocument/support"))
        request.client.connection.request("window/showDocument", {{"uri", uri}, {"external", !pictures.empty()}});
    else
        request.client.show(Client::MessageType::Info, "The picture is in " + uri);
    return uri;
}

}  // namespace slanglens::server
