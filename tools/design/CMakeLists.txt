# The designs that pm-run measures, pm-model advises and pm-benchgen simulates.
add_library(pm_design STATIC design.cpp value_list.cpp)
target_link_libraries(pm_design PRIVATE pm_core fmt::fmt)
target_include_directories(pm_design PUBLIC "${PROJECT_SOURCE_DIR}/tools")
