// Tells a plug-in that its views and plots are outdated by something that it cannot see: the disk or the settings.
#pragma once

#include <atomic>
#include <utility>

#include "server/lsp/client.h"
#include "server/project/analysis.h"

namespace slanglens::server {

class ViewNotifier {
public:
    explicit ViewNotifier(const Client& client) : client_(client) {}

    /// Only a client that has sent one of our own requests is told, since others would not know the notification.
    void subscribe() { isSubscribed_ = true; }

    /// Call it on the worker that renders views, so that a request made in reply sees the change.
    void announce(const Analysis& analysis) {
        const uint64_t revision = analysis.outsideRevision();
        if (std::exchange(announced_, revision) != revision && isSubscribed_)
            client_.connection.notify("slanglens/outdated", Json::object());
    }

private:
    const Client& client_;
    std::atomic<bool> isSubscribed_ = false;
    uint64_t announced_ = 0;
};

}  // namespace slanglens::server
