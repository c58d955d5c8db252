slanglens_library(builtins . slanglens_base)
