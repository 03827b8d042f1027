# The fuzzer of all parsers, in the build that test/sanitize.sh makes.

option(PM_BUILD_FUZZER "Build the parsers' fuzzer (needs Clang; see test/sanitize.sh)" OFF)
if(NOT PM_BUILD_FUZZER)
  # Never built: they tell editors and clang-tidy how these files are compiled.
  add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL
              fuzzer.cpp modeler_parsers.cpp runtime_calls.c runtime_parsers.cpp)
  target_include_directories(fuzz_sources PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
  target_compile_definitions(fuzz_sources PRIVATE _GNU_SOURCE)
  target_link_libraries(fuzz_sources PRIVATE pm_api pm_run)
  if(PM_BUILD_PASS)
    add_library(fuzz_filter_source OBJECT EXCLUDE_FROM_ALL filter_parser.cpp)
    target_link_libraries(fuzz_filter_source PRIVATE pm_pass_settings)
  endif()
  return()
endif()

include(PluginToolchain)

set(runtime "${PROJECT_SOURCE_DIR}/runtime")
file(GLOB runtime_sources CONFIGURE_DEPENDS "${runtime}/*/*.c")
list(FILTER runtime_sources EXCLUDE REGEX "/(mpi/[^/]*|arena\\.c|derived\\.c|parameters\\.c)$")
add_library(fuzz_runtime STATIC runtime_calls.c ${runtime_sources})
target_include_directories(fuzz_runtime PRIVATE "${runtime}")
target_compile_definitions(fuzz_runtime PRIVATE _GNU_SOURCE)

set(pass "${PROJECT_SOURCE_DIR}/llvm-pass")
add_library(fuzz_filter STATIC filter_parser.cpp "${pass}/Analysis/Filter.cpp"
                               "${pass}/Analysis/Names.cpp")
target_include_directories(fuzz_filter PRIVATE "${pass}" "${runtime}")
target_include_directories(fuzz_filter SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(fuzz_filter PRIVATE LLVM)

add_executable(fuzzer fuzzer.cpp modeler_parsers.cpp runtime_parsers.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_filter fuzz_runtime pm_api pm_run
                                     nlohmann_json::nlohmann_json -fsanitize=fuzzer)

# Tracing comparisons finds keywords, but would slow the unit tests of the modeler's own loops.
foreach(library fuzz_filter fuzz_runtime pm_api pm_io pm_run pm_value_list)
  target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
foreach(library pm_core pm_queries)
  target_compile_options(${library} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
endforeach()

# Optimising takes half as long again to compile, which pays only where the tests spend their time.
foreach(library pm_core pm_numerics pm_classic pm_counts pm_time)
  target_compile_options(${library} PRIVATE -O1)
endforeach()

add_test(NAME fuzz COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh")
set_tests_properties(fuzz PROPERTIES ENVIRONMENT "PM_BUILD_DIR=${PROJECT_BINARY_DIR}/..")

get_property(unit_tests GLOBAL PROPERTY PM_UNIT_TESTS)
add_custom_target(sanitized DEPENDS fuzzer ${unit_tests})
