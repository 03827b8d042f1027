add_library(pm_benchgen STATIC
  generator.cpp
  grid.cpp
  loops.cpp
  nest_generator.cpp
  program.cpp
  simulation.cpp
  truth.cpp
  workload.cpp)
target_link_libraries(pm_benchgen
  PUBLIC pm_core pm_common
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
pm_compile_as_one(pm_benchgen)

add_executable(pm-benchgen main.cpp)
target_compile_definitions(pm-benchgen PRIVATE PM_VERSION="${PROJECT_VERSION}")
# Only the command line is here, and optimising CLI11 triples the time to compile it.
target_compile_options(pm-benchgen PRIVATE -O0)
target_link_libraries(pm-benchgen PRIVATE pm_benchgen CLI11::CLI11)
install(TARGETS pm-benchgen)
