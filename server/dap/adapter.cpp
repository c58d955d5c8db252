#include "server/dap/adapter.h"

#include <thread>

#include "server/dap/session.h"
#include "server/system/heap.h"
#include "server/system/thread.h"

namespace slanglens::server::dap {

void serve(protocol::Transport& transport, FlagReader readFlags) {
    protocol::DebugConnection connection(transport);
    Mailbox mailbox;
    // This thread only receives, so that a pause or a cancellation reaches the other wherever it is.
    const AnalysisThread worker([&] {
        prepareHeap();
        Session session(connection, mailbox, readFlags);
        session.run();
    });
    std::optional<Request> request;
    while ((request = connection.receive()) && request->command != "disconnect") {
        if (request->command == "cancel") {
            if (const Json& id = lookup(request->arguments, "requestId"); id.is_number_integer()) mailbox.cancel(id);
            connection.respond(*request);
        } else {
            mailbox.put(std::move(*request));
        }
    }
    // The requests before the end still get their answers, unless one of them is stuck.
    mailbox.close(std::chrono::seconds(2));
    if (request) connection.respond(*request);
    std::_Exit(0);
}

}  // namespace slanglens::server::dap
