# The designs that pm-run measures and pm-benchgen simulates.
add_library(pm_design STATIC design.cpp)
target_include_directories(pm_design PUBLIC "${PROJECT_SOURCE_DIR}/tools")
