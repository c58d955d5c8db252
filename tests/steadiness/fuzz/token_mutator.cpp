// Mutates an input by whole tokens. Changed bytes mostly stop at the parser, while these reach the checker.
#include <algorithm>
#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t limit);

namespace {

bool isWordByte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

/// Words and single other bytes, each with the white space after it.
std::vector<std::string> tokensOf(const std::string& text) {
    std::vector<std::string> tokens;
    char last = ' ';
    for (const char byte : text) {
        const bool continues = byte == ' ' || byte == '\n' || (isWordByte(byte) && isWordByte(last));
        if (!continues || tokens.empty()) tokens.emplace_back();
        tokens.back() += byte;
        last = byte;
    }
    return tokens;
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t limit, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<std::string> tokens = tokensOf({data, data + size});
    if (tokens.empty() || random() % 3 == 0) return LLVMFuzzerMutate(data, size, limit);

    const auto pick = [&](bool isWord) {
        size_t at = random() % tokens.size();
        while (at + 1 < tokens.size() && isWordByte(tokens[at][0]) != isWord) ++at;
        return at;
    };
    const auto runFrom = [&](size_t first) { return std::min<size_t>(first + 1 + random() % 6, tokens.size()); };
    const bool isWord = random() % 4 != 0;
    const size_t target = pick(isWord);
    const size_t source = pick(isWord);
    std::string inserted = tokens[source] + " ";
    size_t end = target + 1;
    switch (random() % 6) {
    case 0: end = target; break;
    case 1:
        inserted.clear();
        end = runFrom(target);
        break;
    case 2:
        for (size_t at = source + 1, last = runFrom(source); at < last; ++at) inserted += tokens[at];
        break;
    default: break;
    }

    std::string text;
    for (size_t at = 0; at < target; ++at) text += tokens[at];
    text += inserted;
    for (size_t at = end; at < tokens.size(); ++at) text += tokens[at];
    text.resize(std::min(text.size(), limit));
    std::ranges::copy(text, data);
    return text.size();
}
