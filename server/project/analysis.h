// One thread's compiler: a workspace that reads a project from the disk and from an editor's buffers.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/source.h"
#include "server/project/project.h"

namespace slanglens::workspace {
class Workspace;
}

namespace slanglens::server {

class Analysis {
public:
    explicit Analysis(Project& project);
    Analysis(const Analysis&) = delete;
    Analysis& operator=(const Analysis&) = delete;
    ~Analysis();

    Project& project() { return project_; }
    workspace::Workspace& workspace();
    SourceManager& sources();
    /// The buffer if there is one, else the disk's text.
    std::optional<std::string> read(const std::string& path);

    /// With null, the disk's text counts again.
    void setBuffer(const std::string& path, std::shared_ptr<const std::string> text);
    std::shared_ptr<const std::string> buffer(const std::string& path) const;
    std::vector<std::string> bufferPaths() const;
    void fileChanged(const std::string& path);
    /// Takes in the changes on disk to the files that were read or sought, and to the links that led to them.
    void pollDisk();
    /// From now on `pollDisk` also covers the files that `other` has read or sought.
    void watchFilesOf(const Analysis& other);
    /// Takes in a change of the project's settings or set of files.
    void pollProject();
    /// Starts afresh, after a fault that may have left the workspace half built.
    void restart();
    /// The same without freeing anything.
    void abandon();

    /// Grows with each change that may alter an answer.
    uint64_t revision() const { return revision_; }
    /// Grows with each change that is no edit of an open buffer: of the disk, the settings or the set of files.
    uint64_t outsideRevision() const { return outsideRevision_; }
    /// The files that were edited after that revision. Nothing if settings changed, or a missing file appeared.
    std::optional<std::vector<std::string>> editsSince(uint64_t revision) const;

private:
    class Host;

    void takeIn(const std::string& path);
    /// Forgets all that was worked out.
    void startOver();

    Project& project_;
    uint64_t projectVersion_;
    uint64_t revision_ = 1;
    uint64_t lastUpheaval_ = 1;
    uint64_t outsideRevision_ = 0;
    std::map<std::string, uint64_t> lastEdits_;
    std::unique_ptr<Host> host_;
    std::unique_ptr<workspace::Workspace> workspace_;
};

}  // namespace slanglens::server
