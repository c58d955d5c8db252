// A second copy of this program, for work that may crash or never end.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

namespace slanglens::server {

/// The other process has ended, or could not be started.
class BrokenPipe : public std::runtime_error {
public:
    using runtime_error::runtime_error;
};

/// Bytes to and from another process. A read heeds `checkCancelled`.
class Pipe {
public:
    /// In the child: its standard input and output. What else is printed goes to standard error from now on.
    static Pipe toParent();

    void read(std::span<uint8_t> bytes) const;
    void write(std::span<const uint8_t> bytes) const;

protected:
    int input_ = -1;
    int output_ = -1;
};

class Child : public Pipe {
public:
    /// Its arguments are `command` and the id of this process.
    explicit Child(const std::string& command);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    /// Ends it, whatever it is doing.
    ~Child();

private:
    intptr_t process_ = 0;
};

/// The calling thread gives way to all others from now on. On Linux, so do the threads and processes that it starts.
void lowerThreadPriority();

}  // namespace slanglens::server
