pm_add_modeler_library(counts
  SOURCES
    old/approximation.cpp
    old/atom.cpp
    old/count_model.cpp
    old/exact_fit.cpp
    old/exact_line.cpp
    old/exact_search.cpp
    old/experiment_counts.cpp
    old/path_counts.cpp
    old/polling.cpp
    old/recovery.cpp
    old/rounding.cpp
    old/subset_search.cpp
  PUBLIC pm_classic
  PRIVATE TBB::tbb)

# Without traps to preserve, loops with a condition vectorise. No result changes.
target_compile_options(pm_counts PRIVATE -fno-trapping-math -fno-math-errno)
