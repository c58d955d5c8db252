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
    void fileChanged(const std::string& path);
    /// The files that were read or sought, and are no longer on the disk as they were then.
    std::vector<std::string> staleFiles() const;
    /// The settings or the set of files have changed.
    void reset();
    /// Starts afresh after a fault, without touching the workspace that it may have left half built.
    void abandon();

private:
    class Host;

    Project& project_;
    std::unique_ptr<Host> host_;
    std::unique_ptr<workspace::Workspace> workspace_;
};

}  // namespace slanglens::server
