// Standard input and output. The other transports are in `sockets.cpp`.
#include "protocol/transport.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace slanglens::protocol {
namespace {

/// These may be files or a console, which asio cannot wait on everywhere.
class StandardStreams : public Transport {
public:
    size_t read(std::span<char> buffer) override {
        for (;;) {
            const auto count = ::read(0, buffer.data(), static_cast<unsigned>(buffer.size()));
            if (count >= 0 || errno != EINTR) return count > 0 ? static_cast<size_t>(count) : 0;
        }
    }

    void write(std::string_view bytes) override {
        std::fwrite(bytes.data(), 1, bytes.size(), stdout);
        std::fflush(stdout);
    }
};

}  // namespace

std::unique_ptr<Transport> standardStreams() { return std::make_unique<StandardStreams>(); }

#ifdef __EMSCRIPTEN__
std::unique_ptr<Transport> listenOn(uint16_t /*port*/) {
    throw std::system_error(ENOTSUP, std::generic_category(), "the WebAssembly build has only --stdio");
}
std::unique_ptr<Transport> connectToPort(uint16_t port) { return listenOn(port); }
std::unique_ptr<Transport> connectToPipe(const std::string& /*name*/) { return listenOn(0); }
#endif

}  // namespace slanglens::protocol
