find_package(GTest REQUIRED)

# pm_add_unit_test(<name> SOURCES ... LIBRARIES ...) defines the test unit.<name>.
function(pm_add_unit_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  # Optimising the tests themselves doubles the build time and gains nothing.
  target_compile_options(test_${name} PRIVATE -O0)
  target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/test/unit")
  target_link_libraries(test_${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  set_target_properties(test_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")
  add_test(NAME unit.${name} COMMAND test_${name})
  set_property(GLOBAL APPEND PROPERTY PM_UNIT_TESTS test_${name})
endfunction()

add_subdirectory(core)
add_subdirectory(numerics)
add_subdirectory(classic)
add_subdirectory(counts)
add_subdirectory(time)
add_subdirectory(dnn)
add_subdirectory(pipeline)
add_subdirectory(queries)
add_subdirectory(io)
add_subdirectory(api)
add_subdirectory(laws)
add_subdirectory(report)
add_subdirectory(run)
