slanglens_library(emit . slanglens_legalize)
