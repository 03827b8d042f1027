pm_add_modeler_library(analysis
  SOURCES
    diagnostics.cpp
    experiment_models.cpp
    model_experiment.cpp
    prediction.cpp
    preparation.cpp
    selection.cpp
  PUBLIC pm_priors
  PRIVATE TBB::tbb)
