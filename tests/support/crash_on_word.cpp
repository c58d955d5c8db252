// A library for LD_PRELOAD that gives slanglens a fault, so that the product needs no switch for one.
//
// The compiler copies each name once, alone, when it first meets it. For one of the names below, that copy crashes.
// For `crashByException`, the next allocation fails instead.
#include <cerrno>
#include <cstdlib>
#include <string_view>
#include <utility>

namespace {

[[gnu::noinline]] int overflow(const volatile int* depth) {
    const volatile int deeper = *depth + 1;
    return deeper < 0 ? 0 : overflow(&deeper) + deeper;
}

[[gnu::tls_model("initial-exec")]] thread_local bool refusesMemory = false;

}  // namespace

// Under other names, so that the compiler does not take them for its built-in functions.
extern "C" void* copyOrCrash(void* to, const void* from, size_t size) __asm__("memcpy");
extern "C" void* moveOrCrash(void* to, const void* from, size_t size) __asm__("memmove");
extern "C" void* moveBytes(void* to, const void* from, size_t size, size_t room) __asm__("__memmove_chk");
extern "C" void* allocateOrRefuse(size_t size) __asm__("malloc");
extern "C" void* allocateBytes(size_t size) __asm__("__libc_malloc");

void* allocateOrRefuse(size_t size) { return std::exchange(refusesMemory, false) ? nullptr : allocateBytes(size); }

void* moveOrCrash(void* to, const void* from, size_t size) { return copyOrCrash(to, from, size); }

void* copyOrCrash(void* to, const void* from, size_t size) {
    const std::string_view text(static_cast<const char*>(from), size);
    if (text.starts_with("crashBy") && program_invocation_short_name == std::string_view("slanglens")) {
        const volatile int start = 0;
        volatile int* volatile nowhere = nullptr;
        if (text == "crashByWrite") *nowhere = 1;
        if (text == "crashByAbort") std::abort();
        if (text == "crashByRecursion") overflow(&start);
        refusesMemory = text == "crashByException";
    }
    return moveBytes(to, from, size, size);
}
