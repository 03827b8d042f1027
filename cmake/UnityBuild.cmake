# Headers and their templates take most of the time to compile, so the sources of one target in one
# folder are compiled as one. Names in their anonymous namespaces must therefore differ.

option(PM_UNITY_BUILD "Compile each folder as one file; off makes small rebuilds quicker" ON)

function(pm_group_sources target)
  set(sources "")
  get_target_property(listed ${target} SOURCES)
  foreach(source IN LISTS listed)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
    list(APPEND sources "${source}")
  endforeach()
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP EXPORT_COMPILE_COMMANDS OFF)

  # Never built: it tells editors and clang-tidy how each file is compiled.
  add_library(${target}_sources OBJECT EXCLUDE_FROM_ALL ${sources})
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES)
    get_target_property(value ${target} ${property})
    if(value)
      set_property(TARGET ${target}_sources PROPERTY ${property} "${value}")
    endif()
  endforeach()
endfunction()

# Takes effect once the target's folder has added all that it needs.
function(pm_compile_as_one target)
  if(PM_UNITY_BUILD)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL pm_group_sources ${target})")
  endif()
endfunction()
