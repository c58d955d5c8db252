// What the tests need of another program on Windows.
//   holder.exe hold FILE   keeps the file open, as editors and scanners do, until its input ends
//   holder.exe pipe NAME   serves a named pipe, and joins it to its own input and output
#ifdef _WIN32
#include <windows.h>

#include <array>
#include <string_view>
#include <thread>

namespace {

void copy(HANDLE from, HANDLE to) {
    std::array<char, 4096> bytes{};
    OVERLAPPED progress{.hEvent = CreateEventW(nullptr, TRUE, FALSE, nullptr)};
    DWORD count = 0;
    const auto ends = [&](BOOL isDone, HANDLE file) {
        return isDone == 0 &&
               (GetLastError() != ERROR_IO_PENDING || GetOverlappedResult(file, &progress, &count, TRUE) == 0);
    };
    while (!ends(ReadFile(from, bytes.data(), bytes.size(), &count, &progress), from) && count > 0) {
        if (ends(WriteFile(to, bytes.data(), count, &count, &progress), to)) return;
    }
}

}  // namespace

int main(int /*count*/, char** arguments) {
    const bool holds = std::string_view(arguments[1]) == "hold";
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    HANDLE file =
        holds ? CreateFileA(arguments[2], GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING, 0,
                            nullptr)
              : CreateNamedPipeA(arguments[2], PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED, 0, 1, 0, 0, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE) return 1;
    DWORD count = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), "ready\n", 6, &count, nullptr);
    if (holds) {
        copy(input, GetStdHandle(STD_OUTPUT_HANDLE));
        return 0;
    }
    OVERLAPPED progress{.hEvent = CreateEventW(nullptr, TRUE, FALSE, nullptr)};
    if (ConnectNamedPipe(file, &progress) == 0 && GetLastError() == ERROR_IO_PENDING)
        GetOverlappedResult(file, &progress, &count, TRUE);
    std::thread(copy, input, file).detach();
    copy(file, GetStdHandle(STD_OUTPUT_HANDLE));
    ExitProcess(0);
}
#endif
