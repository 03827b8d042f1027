pm_add_modeler_library(time
  SOURCES
    prior.cpp
    regimes.cpp
    remainder.cpp
    time_model.cpp
  PUBLIC pm_counts)

# Without traps to preserve, loops with a condition vectorise. No result changes.
target_compile_options(pm_time PRIVATE -fno-trapping-math -fno-math-errno)
