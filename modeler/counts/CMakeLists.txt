pm_add_modeler_library(counts
  SOURCES
    candidate.cpp
    choice.cpp
    conversions.cpp
    count_model.cpp
    counts.cpp
    decomposition.cpp
    dictionary.cpp
    experiment_counts.cpp
    loop_model.cpp
    nest.cpp
    options.cpp
    polling.cpp
    score.cpp
    search.cpp
    sources/approximation.cpp
    sources/bracket.cpp
    sources/known.cpp
    sources/limits.cpp
    sources/powers.cpp
    sources/process_grid.cpp
    sources/products.cpp
    sources/rounding.cpp
    subset_search.cpp
  PUBLIC pm_classic
  PRIVATE TBB::tbb)

# Without traps to preserve, loops with a condition vectorise. No result changes.
target_compile_options(pm_counts PRIVATE -fno-trapping-math -fno-math-errno)
