pm_add_unit_test(run
  SOURCES plan_test.cpp
  LIBRARIES pm_run)
target_compile_definitions(test_run PRIVATE PM_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
