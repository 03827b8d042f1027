pm_add_modeler_library(analysis
  SOURCES
    advice.cpp
    communication.cpp
    comparison.cpp
    complexity.cpp
    diagnostics.cpp
    doubt.cpp
    expectations.cpp
    experiment_counts.cpp
    experiment_models.cpp
    model_experiment.cpp
    prediction.cpp
    preparation.cpp
    readings.cpp
    roofline.cpp
    run_choice.cpp
    selection.cpp
    speedup.cpp
    whole_program.cpp
  PUBLIC pm_laws pm_priors
  PRIVATE TBB::tbb)
