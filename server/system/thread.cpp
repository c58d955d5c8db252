#include "server/system/thread.h"

#include <cstddef>
#include <system_error>
#include <utility>

#include "base/diagnostic.h"

#ifdef _WIN32
#include <process.h>
#include <windows.h>
#else
#include <pthread.h>

#include <csetjmp>
#include <csignal>
#endif

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SLANGLENS_SANITIZED
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SLANGLENS_SANITIZED
#endif

namespace slanglens::server {
namespace {

/// Only the pages that are touched cost memory.
constexpr size_t stackSize = size_t{256} << 20;

}  // namespace

#ifdef _WIN32

struct AnalysisThread::State {
    std::function<void()> work;
    HANDLE handle = nullptr;

    static unsigned __stdcall start(void* state) {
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

#if defined(_WIN32) || defined(SLANGLENS_SANITIZED)

void runGuarded(const std::function<void()>& work) { work(); }

#else

namespace {

thread_local sigjmp_buf* recovery = nullptr;

void onFault(int number) {
    if (recovery != nullptr) siglongjmp(*recovery, number);
    std::signal(number, SIG_DFL);
}

/// The handler needs a stack of its own, since the fault may be that the thread's is full.
class FaultHandler {
public:
    FaultHandler() {
        stack_t stack{};
        stack.ss_sp = stack_;
        stack.ss_size = size;
        sigaltstack(&stack, nullptr);
        struct sigaction action{};
        action.sa_handler = onFault;
        action.sa_flags = SA_ONSTACK | SA_NODEFER;
        for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigaction(number, &action, nullptr);
    }
    FaultHandler(const FaultHandler&) = delete;
    FaultHandler& operator=(const FaultHandler&) = delete;
    ~FaultHandler() {
        stack_t stack{};
        stack.ss_flags = SS_DISABLE;
        sigaltstack(&stack, nullptr);
        operator delete(stack_);
    }

private:
    static constexpr size_t size = size_t{128} << 10;
    void* stack_ = operator new(size);
};

}  // namespace

void runGuarded(const std::function<void()>& work) {
    thread_local const FaultHandler handler;
    sigjmp_buf point;
    struct Restore {
        sigjmp_buf* outer = recovery;
        ~Restore() { recovery = outer; }
    } const restore;
    if (sigsetjmp(point, 0) != 0) throw InternalError("an invalid memory access, operation or stack overflow");
    recovery = &point;
    work();
}

#endif

}  // namespace slanglens::server
