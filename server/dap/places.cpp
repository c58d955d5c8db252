#include "server/dap/places.h"

#include <filesystem>

#include "base/paths.h"
#include "protocol/uri.h"
#include "server/system/files.h"
#include "server/system/text.h"

namespace slanglens::server::dap {
namespace {

bool isAbsolute(const std::string& path) {
    return std::filesystem::path(std::u8string(path.begin(), path.end())).is_absolute();
}

}  // namespace

void Places::configure(const Json& client) {
    firstLine_ = field(client, "linesStartAt1", true) ? 1 : 0;
    firstColumn_ = field(client, "columnsStartAt1", true) ? 1 : 0;
    usesUris_ = field<std::string>(client, "pathFormat") == "uri";
}

std::string Places::pathOf(const std::string& written) {
    const std::string plain = protocol::pathOfUri(written).value_or(written);
    // Asking for the current folder would fix it before the launch has chosen it.
    if (!isAbsolute(plain)) return canonicalPath(plain);
    std::error_code error;
    const std::u8string resolved =
        std::filesystem::weakly_canonical(std::u8string(plain.begin(), plain.end()), error).generic_u8string();
    std::string path = error ? plain : joinPath("/", std::string(resolved.begin(), resolved.end()));
    spellings_[path] = plain;
    return path;
}

uint32_t Places::lineIn(const Json& object, const char* key) const {
    if (lookup(object, key).is_null()) throw Refusal(fmt::format("'{}' is missing", key));
    return std::max(field<uint32_t>(object, key), firstLine_) - firstLine_;
}

std::optional<uint32_t> Places::columnIn(const Json& object) const {
    if (lookup(object, "column").is_null()) return std::nullopt;
    return std::max(field<uint32_t>(object, "column"), firstColumn_) - firstColumn_;
}

Json Places::describe(const SourceManager& sources, FileRange range) {
    if (!range.valid()) return {{"line", 0}, {"column", 0}};
    const SourceFile& file = sources.file(range.file);
    Json place = {{"source", {{"name", fileName(file.path())}}}};
    if (isAbsolute(file.path())) {
        const auto spelling = spellings_.find(file.path());
        const std::string& path = spelling != spellings_.end() ? spelling->second : file.path();
        place["source"]["path"] = usesUris_ ? protocol::uriOfPath(path) : path;
    } else {
        referenced_.insert(range.file);
        place["source"]["sourceReference"] = static_cast<uint32_t>(range.file);
    }
    const auto [line, column] = file.lineColumn(range.begin);
    place["line"] = line + firstLine_;
    place["column"] = countUnits(file.lineText(line).substr(0, column), Encoding::Utf16) + firstColumn_;
    return place;
}

FileId Places::fileOf(uint32_t reference) const {
    if (!referenced_.contains(FileId{reference})) throw Refusal("there is no such source");
    return FileId{reference};
}

}  // namespace slanglens::server::dap
