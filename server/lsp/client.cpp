#include "server/lsp/client.h"

#include <algorithm>

#include "base/paths.h"
#include "protocol/uri.h"
#include "server/features/document.h"
#include "server/lsp/notice.h"
#include "server/system/files.h"
#include "server/system/version.h"
#include "workspace/paths.h"

namespace slanglens::server {
namespace {

const std::string& generatedFolder() {
    static const std::string folder = cacheFolder();
    return folder;
}

std::string builtinFolder() { return generatedFolder() + "/builtins-" + version(); }

std::string builtinCopy(std::string_view path) {
    return builtinFolder() + '/' + std::string(path.substr(workspace::builtinPrefix.size()));
}

size_t countIn(const Json& position, const char* key) {
    return static_cast<size_t>(std::clamp(position.at(key).get<double>(), 0.0, 1e9));
}

}  // namespace

bool Client::lists(std::string_view capability, const Json& item) const {
    const Json& list = lookup(capabilities, capability);
    return std::find(list.begin(), list.end(), item) != list.end();
}

bool Client::fadesUnneededCode() const {
    return lists("textDocument/publishDiagnostics/tagSupport/valueSet", 1) ||
           lists("textDocument/diagnostic/tagSupport/valueSet", 1);
}

void Client::show(MessageType type, const std::string& message) const {
    connection.notify("window/showMessage", {{"type", type}, {"message", withoutLinks(message)}});
}

void Client::logError(const std::string& message) const {
    connection.notify("window/logMessage", {{"type", MessageType::Error}, {"message", message}});
}

Json positionIn(const SourceFile& file, uint32_t offset, ColumnCounter& columns) {
    const LineColumn at = file.lineColumn(offset);
    const std::string_view before = std::string_view(file.text()).substr(file.lineStart(at.line), at.column);
    Json result;
    result["line"] = at.line;
    result["character"] = columns.count(before);
    return result;
}

Json rangeIn(const SourceFile& file, uint32_t begin, uint32_t end, ColumnCounter& columns) {
    Json result;
    result["start"] = positionIn(file, begin, columns);
    result["end"] = positionIn(file, end, columns);
    return result;
}

uint32_t Client::offset(const SourceFile& file, const Json& position) const {
    const auto line = static_cast<uint32_t>(countIn(position, "line"));
    return file.lineStart(line) + bytesOfUnits(file.lineText(line), countIn(position, "character"), encoding);
}

const OpenDocument* Snapshot::findByPath(std::string_view path) const {
    const auto found =
        std::find_if(documents.begin(), documents.end(), [&](const auto& open) { return open.path == path; });
    return found != documents.end() ? &*found : nullptr;
}

const OpenDocument* Snapshot::findByUri(std::string_view uri) const {
    const auto found =
        std::find_if(documents.begin(), documents.end(), [&](const auto& open) { return open.uri == uri; });
    return found != documents.end() ? &*found : nullptr;
}

std::string Snapshot::uriOf(const std::string& path) const {
    if (const OpenDocument* open = findByPath(path)) return open->uri;
    if (isBuiltinPath(path)) return protocol::uriOfPath(builtinCopy(path));
    for (const auto& [canonical, spelled] : roots) {
        if (isWithin(path, canonical)) return protocol::uriOfPath(joinPath(spelled, relativePath(path, canonical)));
    }
    return isAbsolutePath(path) ? protocol::uriOfPath(path) : path;
}

std::string Snapshot::openableUri(const SourceFile& file) const {
    if (isBuiltinPath(file.path())) writeReadOnlyFile(builtinCopy(file.path()), file.text());
    return uriOf(file.path());
}

std::string pathOf(const std::string& uri) {
    const std::optional<std::string> spelled = protocol::pathOfUri(uri);
    if (!spelled) return uri;
    const std::string path = canonicalPath(*spelled);
    return isWithin(path, builtinFolder()) ? workspace::builtinPath(relativePath(path, builtinFolder())) : path;
}

bool isGenerated(const std::string& path) { return isBuiltinPath(path) || isWithin(path, generatedFolder()); }

}  // namespace slanglens::server
