# conda-forge's GCC for CMAKE_SYSTEM_PROCESSOR, with the headers and libraries of glibc 2.28. It must be on PATH.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu-g++)
# conda-forge's own specs would put the compiler's folder into the executable's search path.
set(CMAKE_EXE_LINKER_FLAGS_INIT -specs=builtin.specs)
# ARM would otherwise fuse a multiply and an add, and round in another way than x86 does.
set(CMAKE_CXX_FLAGS_INIT -ffp-contract=off)
