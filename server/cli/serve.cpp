// `slanglens serve`.
#include <system_error>

#include "protocol/transport.h"
#include "server/cli/report.h"
#include "server/lsp/server.h"

namespace slanglens::server {
namespace {

std::unique_ptr<protocol::Transport> openTransport(const Invocation& invocation) {
    try {
        if (invocation.listenPort) return protocol::listenOn(*invocation.listenPort);
        if (invocation.socketPort) return protocol::connectToPort(*invocation.socketPort);
        if (!invocation.pipe.empty()) return protocol::connectToPipe(invocation.pipe);
    } catch (const std::system_error& error) {
        throw UsageError(std::string("cannot reach the client: ") + error.what());
    }
    if (isTerminal(stdin)) std::fputs("slanglens is waiting for an editor on standard input; see --help.\n", stderr);
    return protocol::standardStreams();
}

}  // namespace

ExitStatus serveCommand(const Invocation& invocation) {
    ServerOptions options{invocation.flags, invocation.profile};
    if (!invocation.log.empty()) {
        options.log = std::fopen(invocation.log.c_str(), "a");
        if (options.log == nullptr) throw UsageError("cannot write '" + invocation.log + "'");
    }
    serve(*openTransport(invocation), options);
}

}  // namespace slanglens::server
