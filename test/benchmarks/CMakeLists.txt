# Benchmarks are built with the tests, but only run by hand.
find_package(benchmark REQUIRED)

add_executable(read_benchmark read_benchmark.cpp)
target_link_libraries(read_benchmark PRIVATE pm_io fmt::fmt benchmark::benchmark_main)
set_target_properties(read_benchmark PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")
