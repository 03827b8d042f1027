pm_add_modeler_library(laws
  SOURCES
    protocol_ranges.cpp
    roofs.cpp
    scaling_law.cpp
    traffic.cpp
  PUBLIC pm_fit)
