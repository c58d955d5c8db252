// Questions to the JavaScript that runs the WebAssembly build. ide/vscode/wasm/system.ts lists them.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace slanglens::server::wasm {

/// library.js reads this by its offsets.
struct Argument {
    enum class Kind : uint32_t { Number, Text, Bytes };

    Argument(int value) : Argument(int64_t{value}) {}
    Argument(int64_t value) : number(static_cast<double>(value)) {}
    Argument(const char* text) : Argument(std::string_view(text), Kind::Text) {}
    Argument(const std::string& text) : Argument(text, Kind::Text) {}
    Argument(std::string_view bytes, Kind kind) : data(bytes.data()), size(bytes.size()), kind(kind) {}

    double number = 0;
    const char* data = nullptr;
    size_t size = 0;
    Kind kind = Kind::Number;
};

struct Answer {
    /// Zero, or a value of `errno`.
    int error = 0;
    int number = 0;
    std::string bytes;
};

/// Waits for the answer, so the thread of the host's event loop must not call it.
Answer ask(const char* question, std::initializer_list<Argument> arguments = {});

}  // namespace slanglens::server::wasm
