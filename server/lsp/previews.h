// The requests behind a live preview, and the command that writes a picture for an editor without one.
#pragma once

#include <memory>

#include "server/lsp/request.h"

namespace slanglens::server {

/// The previews that a client has open, by their ids.
class Previews {
public:
    Previews();
    ~Previews();

    /// `slanglens/render` and `slanglens/closeRender`. Only the drawing worker calls these.
    Json render(Request& request);
    Json close(Request& request);
    /// `slanglens/pixel`, which any thread may answer from the last frame.
    Json pixel(Request& request);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// `slanglens.render`.
Json renderToFile(Request& request, const Json& argument);

/// `slanglens.addExample`, which takes the same and a `pixel`.
Json addPixelExample(Request& request, const Json& argument);

}  // namespace slanglens::server
