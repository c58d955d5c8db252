// The byte streams that a client can be on.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace slanglens::protocol {

/// One thread may read while another writes.
class Transport {
public:
    virtual ~Transport() = default;
    /// Waits for some bytes. Zero is the end of the input.
    virtual size_t read(std::span<char> buffer) = 0;
    /// What a client that has gone cannot take is dropped.
    virtual void write(std::string_view bytes) = 0;
};

// These throw `std::system_error`.
std::unique_ptr<Transport> standardStreams();
/// Waits on 127.0.0.1 for the first connection that opens with an LSP header, and drops the others.
std::unique_ptr<Transport> listenOn(uint16_t port);
std::unique_ptr<Transport> connectToPort(uint16_t port);
/// A named pipe on Windows, and a socket file elsewhere.
std::unique_ptr<Transport> connectToPipe(const std::string& name);

}  // namespace slanglens::protocol
