if(PM_BUILD_MODELER)
  add_subdirectory(design)
  add_subdirectory(pm-benchgen)
endif()
