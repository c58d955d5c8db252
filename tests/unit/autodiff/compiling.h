// Compiles source text for the tests of differentiation.
#pragma once

#include "gradcheck/gradcheck.h"
#include "tests/support/memory_host.h"

namespace slanglens::test {

class Source {
public:
    static constexpr const char* path = "/test.slang";

    explicit Source(const std::string& text) { host_.files[path] = text; }

    workspace::Workspace& workspace() { return workspace_; }
    gradcheck::Result check(const std::string& function = "", const gradcheck::Options& options = {}) {
        return gradcheck::check(workspace_, {.path = path, .function = function}, options);
    }

private:
    MemoryHost host_;
    workspace::Workspace workspace_{host_};
};

inline std::string messagesOf(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics.items())
        text += fmt::format("{}: {}\n", diagnostic.kind->code, diagnostic.message);
    return text;
}

}  // namespace slanglens::test
