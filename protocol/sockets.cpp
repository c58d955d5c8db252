// Sockets and named pipes.
#ifndef __EMSCRIPTEN__

#include <algorithm>
#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/write.hpp>
#include <cctype>
#include <cstdio>
#include <list>
#include <utility>

#include "protocol/transport.h"

#ifdef _WIN32
#include <asio/windows/stream_handle.hpp>
#else
#include <asio/local/stream_protocol.hpp>
#endif

namespace slanglens::protocol {
namespace {

using asio::ip::tcp;

template <typename Stream>
class StreamTransport : public Transport {
public:
    size_t read(std::span<char> buffer) override {
        if (!readAhead.empty()) {
            const size_t count = readAhead.copy(buffer.data(), buffer.size());
            readAhead.erase(0, count);
            return count;
        }
        asio::error_code error;
        return stream.read_some(asio::buffer(buffer.data(), buffer.size()), error);
    }

    void write(std::string_view bytes) override {
        asio::error_code error;
        asio::write(stream, asio::buffer(bytes), error);
    }

    asio::io_context context;
    Stream stream{context};
    std::string readAhead;
};

/// A web page can make a browser connect to a local port, but its first bytes are then an HTTP request line.
class Listener {
public:
    Listener(StreamTransport<tcp::socket>& result, uint16_t port)
        : result_(result), acceptor_(result.context, {asio::ip::address_v4::loopback(), port}) {
        std::fprintf(stderr, "slanglens: listening on 127.0.0.1:%u\n", unsigned{acceptor_.local_endpoint().port()});
        accept();
        result.context.run();
    }

private:
    static constexpr std::string_view headerStart = "content-";
    static constexpr size_t waitingLimit = 16;

    struct Caller {
        tcp::socket socket;
        std::array<char, headerStart.size()> opening{};
    };

    void accept() {
        acceptor_.async_accept([this](asio::error_code error, tcp::socket socket) {
            if (!acceptor_.is_open()) return;
            if (!error) greet(std::make_shared<Caller>(Caller{std::move(socket)}));
            accept();
        });
    }

    void greet(const std::shared_ptr<Caller>& caller) {
        if (waiting_.size() == waitingLimit) drop(waiting_.front());
        waiting_.push_back(caller);
        asio::async_read(caller->socket, asio::buffer(caller->opening), [this, caller](asio::error_code error, size_t) {
            const auto isSameLetter = [](char wanted, unsigned char c) { return wanted == std::tolower(c); };
            if (error || !acceptor_.is_open() ||
                !std::equal(headerStart.begin(), headerStart.end(), caller->opening.begin(), isSameLetter)) {
                drop(caller);
                return;
            }
            result_.stream = std::move(caller->socket);
            result_.readAhead.assign(caller->opening.begin(), caller->opening.end());
            acceptor_.close();
            while (!waiting_.empty()) drop(waiting_.front());
        });
    }

    void drop(const std::shared_ptr<Caller>& caller) {
        asio::error_code ignored;
        ignored = caller->socket.close(ignored);
        waiting_.remove(std::shared_ptr<Caller>(caller));
    }

    StreamTransport<tcp::socket>& result_;
    tcp::acceptor acceptor_;
    std::list<std::shared_ptr<Caller>> waiting_;
};

}  // namespace

std::unique_ptr<Transport> listenOn(uint16_t port) {
    auto transport = std::make_unique<StreamTransport<tcp::socket>>();
    const Listener listener(*transport, port);
    transport->stream.set_option(tcp::no_delay(true));
    return transport;
}

std::unique_ptr<Transport> connectToPort(uint16_t port) {
    auto transport = std::make_unique<StreamTransport<tcp::socket>>();
    transport->stream.connect({asio::ip::address_v4::loopback(), port});
    transport->stream.set_option(tcp::no_delay(true));
    return transport;
}

std::unique_ptr<Transport> connectToPipe(const std::string& name) {
#ifdef _WIN32
    auto transport = std::make_unique<StreamTransport<asio::windows::stream_handle>>();
    HANDLE pipe = CreateFileA(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                              FILE_FLAG_OVERLAPPED, nullptr);
    if (pipe == INVALID_HANDLE_VALUE) throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
    transport->stream.assign(pipe);
#else
    auto transport = std::make_unique<StreamTransport<asio::local::stream_protocol::socket>>();
    transport->stream.connect(name);
#endif
    return transport;
}

}  // namespace slanglens::protocol

#endif
