pm_add_modeler_library(queries
  SOURCES
    advice.cpp
    comparison.cpp
    doubt.cpp
    expectations.cpp
    group_models.cpp
    grouping.cpp
    growth_check.cpp
    holdout.cpp
    labels.cpp
    loop_shares.cpp
    memory_forecast.cpp
    notes.cpp
    plan.cpp
    plan_choice.cpp
    plan_points.cpp
    prediction.cpp
    probe_offer.cpp
    run_choice.cpp
    run_cost.cpp
    run_size.cpp
    selection.cpp
    trust.cpp
    validation.cpp
  PUBLIC pm_pipeline
  PRIVATE TBB::tbb)
