pm_add_modeler_library(queries
  SOURCES
    advice.cpp
    comparison.cpp
    complexity.cpp
    doubt.cpp
    expectations.cpp
    holdout.cpp
    prediction.cpp
    run_choice.cpp
    selection.cpp
    validation.cpp
  PUBLIC pm_pipeline
  PRIVATE TBB::tbb)
