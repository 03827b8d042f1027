if(PM_BUILD_MODELER)
endif()
