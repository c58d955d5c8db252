// The requests, responses and events of the Debug Adapter Protocol, over a transport.
#pragma once

#include "protocol/connection.h"

namespace slanglens::protocol {

struct DebugRequest {
    int64_t sequence = 0;
    std::string command;
    Json arguments;
};

/// One thread receives, and any may send.
class DebugConnection {
public:
    explicit DebugConnection(Transport& transport) : transport_(transport) {}

    /// The next request, or null at the end of the input. It reports what is malformed, and goes on.
    std::optional<DebugRequest> receive();

    /// A null body is left out.
    void respond(const DebugRequest& request, Json body = nullptr);
    /// `shortForm` stands for the message where the protocol has a word for it, such as `notStopped`.
    void fail(const DebugRequest& request, const std::string& message, bool showsUser, const char* shortForm = nullptr);
    void announce(std::string_view event, Json body = nullptr);

private:
    void send(Json message);

    Transport& transport_;
    FrameReader reader_;
    std::mutex writeMutex_;
    int64_t lastSequence_ = 0;
};

}  // namespace slanglens::protocol
