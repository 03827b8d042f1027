# These also go into the shared library. Hidden symbols keep that from costing any speed.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# pm_add_modeler_library(<name> SOURCES ... [PUBLIC ...] [PRIVATE ...]) defines pm_<name>.
function(pm_add_modeler_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(pm_${name} STATIC ${ARG_SOURCES})
  target_include_directories(pm_${name} PUBLIC "${PROJECT_SOURCE_DIR}/modeler")
  target_link_libraries(pm_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE} fmt::fmt)
endfunction()

add_subdirectory(core)
add_subdirectory(numerics)
add_subdirectory(classic)
add_subdirectory(counts)
add_subdirectory(time)
add_subdirectory(pipeline)
add_subdirectory(queries)
add_subdirectory(laws)
add_subdirectory(report)
add_subdirectory(io)
add_subdirectory(api)
