// An editor's session with the server's handlers, with no process or thread between them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace slanglens::test {

class Session {
public:
    /// Each flag is `-IFOLDER` or `-DMACRO`.
    Session(const std::vector<std::string>& flags, std::mt19937& random);
    ~Session();

    /// The file, and all that it includes and imports.
    std::vector<std::string> filesBehind(const std::string& path);
    void setText(const std::string& path, const std::string& text);
    /// Sends every kind of request, in a random order. The slow kinds are sent only now and then.
    void askAt(const std::string& path, size_t cursor);
    /// Holds the file's diagnostics to those of a fresh start on the same texts.
    void compareWithFreshStart(const std::string& path);

    /// The answered requests, by method.
    std::map<std::string, size_t> answered;
    std::vector<std::string> faults;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace slanglens::test
