# What the programs share: designs of runs, and writing output.
add_library(pm_common STATIC design.cpp output.cpp)
target_link_libraries(pm_common PUBLIC pm_value_list PRIVATE pm_output_file)
target_include_directories(pm_common PUBLIC "${PROJECT_SOURCE_DIR}/tools")
