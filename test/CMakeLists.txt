if(PM_BUILD_MODELER)
  add_subdirectory(benchmarks)
  add_subdirectory(unit)
endif()
