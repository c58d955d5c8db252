// The other end: what it can do, and how it spells files and positions.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/source.h"
#include "protocol/connection.h"
#include "server/system/columns.h"

namespace slanglens::server {

class CostNotes;
class FailedChecks;
using protocol::Json;
using protocol::lookup;

/// It is set by `initialize`, before any other thread runs.
struct Client {
    protocol::Connection& connection;
    Json capabilities;
    Encoding encoding = Encoding::Utf16;
    /// Otherwise no example runs.
    bool isTrusted = true;

    bool can(std::string_view capability) const { return lookup(capabilities, capability) == true; }
    bool lists(std::string_view capability, const Json& item) const;
    /// A client without tags would underline what should only fade.
    bool fadesUnneededCode() const;

    enum class MessageType : uint8_t { Error = 1, Warning, Info };
    void show(MessageType type, const std::string& message) const;
    void logError(const std::string& message) const;

    /// A position past the end of a line means its end.
    uint32_t offset(const SourceFile& file, const Json& position) const;
};

Json positionIn(const SourceFile& file, uint32_t offset, ColumnCounter& columns);
Json rangeIn(const SourceFile& file, uint32_t begin, uint32_t end, ColumnCounter& columns);

struct OpenDocument {
    std::string uri;
    std::string path;
    int64_t version = 0;
    std::shared_ptr<const std::string> text;
    /// These are replaced with the text.
    std::shared_ptr<CostNotes> costs;
    std::shared_ptr<FailedChecks> failedChecks;
};

/// The editor's state between two of its messages.
struct Snapshot {
    /// The one that changed last is first.
    std::vector<OpenDocument> documents;
    /// The client's path for each canonical root, which differs when it is reached through a link.
    std::map<std::string, std::string> roots;

    const OpenDocument* findByPath(std::string_view path) const;
    const OpenDocument* findByUri(std::string_view uri) const;
    std::string uriOf(const std::string& path) const;
    /// The same, after writing a file of the built-in library to where that URI points.
    std::string openableUri(const SourceFile& file) const;
};

/// Canonical. A URI that names no file, such as an unsaved buffer's, is its own path.
std::string pathOf(const std::string& uri);
/// Whether it is a view or a built-in file that we wrote.
bool isGenerated(const std::string& path);

}  // namespace slanglens::server
