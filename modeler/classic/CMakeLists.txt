pm_add_modeler_library(classic
  SOURCES
    catalog.cpp
    classic.cpp
    design.cpp
    hypothesis_search.cpp
  PUBLIC pm_numerics)

# Without traps to preserve, loops with a condition vectorise. No result changes.
target_compile_options(pm_classic PRIVATE -fno-trapping-math -fno-math-errno)
