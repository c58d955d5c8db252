// For the coverage build. The executable ends with `_Exit`, which would skip writing the counts.

// NOLINTBEGIN: the linker and Clang's runtime choose these names.
extern "C" {
int __llvm_profile_write_file();
[[noreturn]] void __real__Exit(int status);

[[noreturn]] void __wrap__Exit(int status) {
    __llvm_profile_write_file();
    __real__Exit(status);
}
}
// NOLINTEND
