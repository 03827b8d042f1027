# pm_add_modeler_library(<name> SOURCES ... [PUBLIC ...] [PRIVATE ...]) defines pm_<name>.
function(pm_add_modeler_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(pm_${name} STATIC ${ARG_SOURCES})
  target_include_directories(pm_${name} PUBLIC "${PROJECT_SOURCE_DIR}/modeler")
  target_link_libraries(pm_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE} fmt::fmt)
endfunction()

add_subdirectory(core)
add_subdirectory(fit)
add_subdirectory(search)
add_subdirectory(io)
