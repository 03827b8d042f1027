pm_add_unit_test(laws
  SOURCES
    machine_file_test.cpp
    network_test.cpp
    scaling_law_test.cpp
  LIBRARIES pm_io pm_laws)
target_compile_definitions(test_laws PRIVATE PM_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
