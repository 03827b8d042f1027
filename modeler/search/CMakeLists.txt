pm_add_modeler_library(search
  SOURCES
    approximation.cpp
    atom.cpp
    catalog.cpp
    classic.cpp
    design.cpp
    exact_fit.cpp
    exact_line.cpp
    exact_search.cpp
    hypothesis_search.cpp
    regimes.cpp
    rounding.cpp
    subset_search.cpp
  PUBLIC pm_fit)

# Without traps to preserve, loops with a condition vectorise. No result changes.
target_compile_options(pm_search PRIVATE -fno-trapping-math -fno-math-errno)
