#ifdef __EMSCRIPTEN__

#include "server/system/wasm/host.h"

#include <emscripten/emscripten.h>
#include <emscripten/threading.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cmath>
#include <cstddef>

namespace slanglens::server::wasm {
namespace {

static_assert(sizeof(Argument) == 24 && offsetof(Argument, data) == 8 && offsetof(Argument, kind) == 16);

struct Waiting {
    Answer answer;
    std::atomic<uint32_t> isAnswered = 0;
};

int errorNamed(std::string_view name) {
#define ROW(error) \
    std::pair<std::string_view, int> { #error, error }
    constexpr std::array errors{ROW(EACCES), ROW(EBADF), ROW(EDQUOT),       ROW(EEXIST), ROW(EFBIG),  ROW(EINVAL),
                                ROW(EISDIR), ROW(ELOOP), ROW(ENAMETOOLONG), ROW(ENOENT), ROW(ENOSPC), ROW(ENOTDIR),
                                ROW(EPERM),  ROW(EPIPE), ROW(ENOTEMPTY),    ROW(EROFS),  ROW(ESRCH),  ROW(ESPIPE)};
#undef ROW
    const auto found = std::ranges::find(errors, name, &std::pair<std::string_view, int>::first);
    return found != errors.end() ? found->second : EIO;
}

}  // namespace

extern "C" {

void slanglens_ask(Waiting* waiting, const char* question, const Argument* arguments, size_t count);

EMSCRIPTEN_KEEPALIVE char* slanglens_room(Waiting* waiting, size_t size) {
    waiting->answer.bytes.resize(size);
    return waiting->answer.bytes.data();
}

/// After a failure, the bytes are the error's name.
EMSCRIPTEN_KEEPALIVE void slanglens_answer(Waiting* waiting, bool hasFailed, int number) {
    waiting->answer.error = hasFailed ? errorNamed(waiting->answer.bytes) : 0;
    waiting->answer.number = number;
    waiting->isAnswered = 1;
    emscripten_futex_wake(&waiting->isAnswered, 1);
}
}

Answer ask(const char* question, std::initializer_list<Argument> arguments) {
    Waiting waiting;
    slanglens_ask(&waiting, question, arguments.begin(), arguments.size());
    while (waiting.isAnswered == 0) emscripten_futex_wait(&waiting.isAnswered, 0, INFINITY);
    return std::move(waiting.answer);
}

}  // namespace slanglens::server::wasm

#endif
