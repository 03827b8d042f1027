# What the programs share: designs of runs, lists of values, and writing output.
add_library(pm_common STATIC design.cpp output.cpp value_list.cpp)
target_link_libraries(pm_common PRIVATE pm_core pm_output_file fmt::fmt)
target_include_directories(pm_common PUBLIC "${PROJECT_SOURCE_DIR}/tools")
