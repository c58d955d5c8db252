// One live preview: it keeps what is compiled, and the resources of a running program, from one frame to the next.
#pragma once

#include "server/run/slopes.h"

namespace slanglens::server {

/// Something that the viewer can set.
struct Control {
    enum class Kind : uint8_t { Real, Integer, Toggle, Colour, File };
    std::string name;
    Kind kind = Kind::Real;
    /// With nothing set.
    std::vector<double> start;
    /// A slider's, where the source gives one.
    std::optional<std::pair<double, double>> range;
    /// The address that a file stands in for.
    std::string url;
};

struct PreviewQuery {
    /// Differs whenever the subject may: it names the revision of the sources, and the choice in them.
    std::string version;
    std::function<Subject(Diagnostics&)> subject;
    bool usesVulkan = false;
    bool checks = true;
    Frame frame;
    bool restarts = false;
    /// Those that fit no control are left out, since the source changes under them.
    std::map<std::string, std::vector<double>> values;
    std::map<std::string, std::string> files;
    std::string derivative;
    bool isForward = false;
    std::optional<double> step;
};

struct PreviewFrame {
    Transcript transcript;
    /// None after an error.
    std::optional<Picture> picture;
    std::optional<SlopeImages> slopes;
    std::string_view mode;
    /// The program began again.
    bool isFirst = false;
    std::vector<Control> controls;
};

class Preview {
public:
    /// Throws `DataError`.
    PreviewFrame draw(workspace::Workspace& workspace, const PreviewQuery& query);
    /// Null after an error in the source.
    const Scene* scene() const { return scene_ ? &*scene_ : nullptr; }

private:
    void compile(workspace::Workspace& workspace, const PreviewQuery& query);
    std::vector<Control> controlsFor(const Frame& frame) const;
    void run(const PreviewQuery& query, PreviewFrame& result);

    RunOptions options_;
    std::string compiled_;
    Diagnostics found_;
    std::optional<Scene> scene_;
    std::optional<Slopes> slopes_;
    bool isForward_ = false;

    Binder binder_;
    interp::Bindings bindings_;
    /// The size and the files that the bindings were made for. Empty until a first frame is whole.
    std::string begun_;
    Diagnostics lacking_;
};

}  // namespace slanglens::server
