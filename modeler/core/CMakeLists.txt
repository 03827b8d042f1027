pm_add_modeler_library(core
  SOURCES
    experiment_builder.cpp
    input_error.cpp
    names.cpp)
