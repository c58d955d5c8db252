// Deletes and types stretches of one file token by token, with requests at the cursor. `replay.py` drives it.
//
//   replay_typing FILE SEED STRETCHES RECORD [-IFOLDER | -DMACRO]...
//
// It stops at the first fault. RECORD always holds the text being edited, so that it outlasts a crash.
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "server/system/files.h"
#include "server/system/thread.h"
#include "tests/steadiness/replay/session.h"

namespace slanglens::test {
namespace {

constexpr size_t longestStretch = 16;

bool isInWord(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// Where each word and each other character ends. A client sends no half of a character.
std::vector<size_t> tokenEnds(const std::string& text) {
    std::vector<size_t> ends{0};
    for (size_t at = 1; at <= text.size(); ++at) {
        const unsigned char before = text[at - 1];
        const unsigned char after = text[at];
        if (std::isspace(before) == 0 && !(isInWord(before) && isInWord(after)) && (after & 0xC0) != 0x80)
            ends.push_back(at);
    }
    return ends;
}

class Typist {
public:
    Typist(const std::vector<std::string>& flags, uint32_t seed, std::string record)
        : random_(seed), session_(flags, random_), record_(std::move(record)) {}

    void run(const std::string& path, size_t stretches) {
        const std::vector<std::string> files = session_.filesBehind(path);
        for (size_t count = 0; count < stretches; ++count) {
            path_ = random_() % 5 == 0 ? files.at(random_() % files.size()) : path;
            const auto [text, isNew] = texts_.try_emplace(path_);
            if (isNew) text->second = server::readText(path_).value();
            text->second = editStretch(text->second);
            show(text->second, 0);
            if (count % 4 == 3 || count + 1 == stretches) compare(path);
        }
        for (const auto& [method, count] : session_.answered) std::printf("%s %zu\n", method.c_str(), count);
        std::printf("edits %zu\ncomparisons %zu\n", edits_, comparisons_);
    }

private:
    /// Returns the text that the stretch leaves, which is usually the one that it began with.
    std::string editStretch(const std::string& text) {
        const std::vector<size_t> ends = tokenEnds(text);
        const size_t first = random_() % ends.size();
        const size_t last = std::min(first + 1 + random_() % longestStretch, ends.size() - 1);
        const std::string head = text.substr(0, ends[first]);
        // A new file is typed at its end.
        const std::string tail = random_() % 4 == 0 ? "" : text.substr(ends[last]);
        const auto type = [&](size_t from, size_t to) {
            const std::string typed = head + text.substr(ends[from], ends[to] - ends[from]);
            show(typed + tail, typed.size());
            session_.askAt(path_, typed.size());
            stopOnFault();
            if (random_() % 48 == 0) compare(path_);
        };
        for (size_t end = last; end-- > first;) type(first, end);
        // Sometimes tokens from elsewhere go in their place, which makes code that no prefix of a sound file is.
        const size_t from = random_() % 3 == 0 ? random_() % ends.size() : first;
        const size_t to = std::min(from + last - first, ends.size() - 1);
        for (size_t end = from + 1; end <= to; ++end) type(from, end);
        if (random_() % 8 != 0) return text;
        return head + text.substr(ends[from], ends[to] - ends[from]) + text.substr(ends[last]);
    }

    void show(const std::string& text, size_t cursor) {
        std::ofstream(record_, std::ios::binary) << text << "\n// " << path_ << " at byte " << cursor << '\n';
        session_.setText(path_, text);
        ++edits_;
    }

    void compare(const std::string& path) {
        session_.compareWithFreshStart(path);
        ++comparisons_;
        stopOnFault();
    }

    void stopOnFault() const {
        if (session_.faults.empty()) return;
        std::fprintf(stderr, "%s\n", session_.faults.front().c_str());
        std::_Exit(1);
    }

    std::mt19937 random_;
    Session session_;
    std::string record_;
    std::map<std::string, std::string> texts_;
    std::string path_;
    size_t edits_ = 0;
    size_t comparisons_ = 0;
};

}  // namespace
}  // namespace slanglens::test

int main(int count, char** arguments) {
    using namespace slanglens;
    if (count < 5) return 2;
    const server::AnalysisThread thread([&] {
        test::Typist typist({arguments + 5, arguments + count}, std::stoul(arguments[2]), arguments[4]);
        typist.run(server::canonicalPath(arguments[1]), std::stoul(arguments[3]));
    });
}
