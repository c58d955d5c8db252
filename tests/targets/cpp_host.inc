// Binds a file to a buffer of generated C++, and writes it back at the end.
#include <stdio.h>
#include <stdlib.h>

namespace host {

struct File {
    const char* path;
    size_t size = 0;
    void* bytes = calloc(1 << 22, 1);

    template <typename Parameter>
    File(const char* name, Parameter& parameter) : path(name) {
        FILE* file = fopen(path, "rb");
        size = fread(bytes, 1, 1 << 22, file);
        fclose(file);
        bind(parameter);
    }

    template <typename T>
    void bind(T*& constants) { constants = static_cast<T*>(bytes); }

    template <typename Buffer>
    void bind(Buffer& buffer) {
        bind(buffer.data);
        buffer.count = size / sizeof *buffer.data;
    }

    ~File() {
        FILE* file = fopen(path, "wb");
        fwrite(bytes, 1, size, file);
        fclose(file);
    }
};

}  // namespace host
