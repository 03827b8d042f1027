find_package(tomlplusplus 3 REQUIRED)
find_path(HWLOC_INCLUDE_DIR hwloc.h REQUIRED)
find_library(HWLOC_LIBRARY hwloc REQUIRED)

add_library(pm_run STATIC
  campaign.cpp
  collect_command.cpp
  expression.cpp
  folder.cpp
  hash.cpp
  inputs.cpp
  launcher.cpp
  performer.cpp
  pilot.cpp
  placement.cpp
  plan.cpp
  plan_file.cpp
  probe.cpp
  process.cpp
  programs.cpp
  progress.cpp
  run_command.cpp
  run_names.cpp
  schedule.cpp
  slurm.cpp
  slurm_commands.cpp
  status_command.cpp
  submit_command.cpp
  values.cpp
  verdict.cpp)
target_link_libraries(pm_run
  PUBLIC pm_core pm_common
  PRIVATE pm_io fmt::fmt tomlplusplus::tomlplusplus "${HWLOC_LIBRARY}")
target_include_directories(pm_run SYSTEM PRIVATE "${HWLOC_INCLUDE_DIR}")
pm_compile_as_one(pm_run)

add_executable(pm-run main.cpp)
target_compile_definitions(pm-run PRIVATE PM_VERSION="${PROJECT_VERSION}")
target_link_libraries(pm-run PRIVATE pm_run CLI11::CLI11)
install(TARGETS pm-run)

# pm-run waits for other programs, so optimising it would only slow the build.
target_compile_options(pm_run PRIVATE -O0)
target_compile_options(pm-run PRIVATE -O0)
