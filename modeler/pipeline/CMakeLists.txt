pm_add_modeler_library(pipeline
  SOURCES
    diagnostics.cpp
    experiment_models.cpp
    memory.cpp
    model_experiment.cpp
    preparation.cpp
    probing.cpp
    usable_times.cpp
    warnings.cpp
  PUBLIC pm_time
  PRIVATE TBB::tbb pm_dnn)
