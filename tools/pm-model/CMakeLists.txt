add_executable(pm-model
  amdahl_command.cpp
  advise_command.cpp
  check_command.cpp
  compare_command.cpp
  dear_loops_command.cpp
  explain_command.cpp
  export_command.cpp
  filter_command.cpp
  fit_command.cpp
  input_options.cpp
  join_command.cpp
  law_options.cpp
  loggp_command.cpp
  main.cpp
  modeling_options.cpp
  plan_command.cpp
  report_command.cpp
  roofline_command.cpp
  validate_command.cpp)
target_compile_definitions(pm-model PRIVATE PM_VERSION="${PROJECT_VERSION}")
# Only the command line is here, and optimising CLI11 triples the time to compile it.
target_compile_options(pm-model PRIVATE -O0)
target_link_libraries(pm-model PRIVATE pm_api pm_report pm_common CLI11::CLI11 fmt::fmt TBB::tbb)
target_link_libraries(pm-model PRIVATE pm_html_report pm_law_report)
# glibc's allocator slows down as the models of thousands of call paths fragment its heap.
find_package(mimalloc 2 QUIET)
if(mimalloc_FOUND)
  target_link_libraries(pm-model PRIVATE mimalloc)
endif()
pm_compile_as_one(pm-model)
install(TARGETS pm-model)
