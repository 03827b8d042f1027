pm_add_modeler_library(priors
  SOURCES
    cost_table.cpp
    count_model.cpp
    path_counts.cpp
    polling.cpp
    prior.cpp
    recovery.cpp
    remainder.cpp
    time_model.cpp
  PUBLIC pm_search)
