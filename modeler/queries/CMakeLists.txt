pm_add_modeler_library(queries
  SOURCES
    advice.cpp
    comparison.cpp
    doubt.cpp
    expectations.cpp
    growth_check.cpp
    holdout.cpp
    memory_forecast.cpp
    prediction.cpp
    probe_offer.cpp
    run_choice.cpp
    selection.cpp
    validation.cpp
  PUBLIC pm_pipeline
  PRIVATE TBB::tbb)
