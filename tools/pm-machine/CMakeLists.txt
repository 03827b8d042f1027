find_package(Threads REQUIRED)

add_executable(pm-machine
  kernels.cpp
  main.cpp
  network.cpp
  node.cpp
  topology.cpp)
target_compile_definitions(pm-machine PRIVATE PM_VERSION="${PROJECT_VERSION}")
target_include_directories(pm-machine PRIVATE ..)
target_link_libraries(pm-machine
  PRIVATE pm_common pm_io pm_law_report pm_run CLI11::CLI11 fmt::fmt Threads::Threads)
# The kernels must be the same in every build type: fused where they say so, and no wider.
set_source_files_properties(kernels.cpp PROPERTIES COMPILE_OPTIONS
  "-O2;-ffp-contract=fast;-fno-tree-vectorize;-fno-tree-slp-vectorize;-falign-loops=64")
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
install(TARGETS pm-machine)
install(FILES probe.c DESTINATION share/priormodel)

# A program of its own, so that pm-machine runs without MPI, and with any MPI.
find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  add_executable(pm-machine-probe probe.c)
  target_link_libraries(pm-machine-probe PRIVATE MPI::MPI_C)
  set_target_properties(pm-machine-probe PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(pm-machine pm-machine-probe)
  install(TARGETS pm-machine-probe)
endif()
