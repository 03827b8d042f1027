if(PM_BUILD_MODELER)
  add_subdirectory(unit)
endif()
