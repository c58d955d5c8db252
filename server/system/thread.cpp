#include "server/system/thread.h"

#include <cstddef>
#include <system_error>
#include <utility>

#include "server/system/crash.h"

#ifdef _WIN32
#include <process.h>
#include <windows.h>
#else
#include <pthread.h>
#endif

namespace slanglens::server {
namespace {

/// Only the pages that are touched cost memory, but WebAssembly has few addresses.
constexpr size_t stackSize = size_t{sizeof(void*) == 4 ? 32 : 256} << 20;

}  // namespace

#ifdef _WIN32

struct AnalysisThread::State {
    std::function<void()> work;
    HANDLE handle = nullptr;

    static unsigned __stdcall start(void* state) {
        const CrashStack stack;
        static_cast<State*>(state)->work();
        return 0;
    }
};

AnalysisThread::AnalysisThread(std::function<void()> work) : state_(std::make_unique<State>()) {
    state_->work = std::move(work);
    state_->handle = reinterpret_cast<HANDLE>(
        _beginthreadex(nullptr, stackSize, State::start, state_.get(), STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr));
    if (state_->handle == nullptr) throw std::system_error(errno, std::generic_category(), "cannot start a thread");
}

AnalysisThread::~AnalysisThread() {
    WaitForSingleObject(state_->handle, INFINITE);
    CloseHandle(state_->handle);
}

#else

struct AnalysisThread::State {
    std::function<void()> work;
    pthread_t handle{};

    static void* start(void* state) {
        const CrashStack stack;
        static_cast<State*>(state)->work();
        return nullptr;
    }
};

AnalysisThread::AnalysisThread(std::function<void()> work) : state_(std::make_unique<State>()) {
    state_->work = std::move(work);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stackSize);
    const int error = pthread_create(&state_->handle, &attributes, State::start, state_.get());
    pthread_attr_destroy(&attributes);
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
}

AnalysisThread::~AnalysisThread() { pthread_join(state_->handle, nullptr); }

#endif

}  // namespace slanglens::server
