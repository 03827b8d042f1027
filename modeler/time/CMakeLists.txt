pm_add_modeler_library(time
  SOURCES
    communication_prior.cpp
    cost_curve.cpp
    footprint.cpp
    memory_waits.cpp
    nodes.cpp
    plain.cpp
    prior.cpp
    probe_costs.cpp
    rank_laws.cpp
    regimes.cpp
    searched.cpp
    threads.cpp
    time_model.cpp
    waiting.cpp
  PUBLIC pm_counts)

# Without traps to preserve, loops with a condition vectorise. No result changes.
target_compile_options(pm_time PRIVATE -fno-trapping-math -fno-math-errno)
