pm_add_modeler_library(numerics
  SOURCES
    cost_fit.cpp
    fitted_model.cpp
    least_squares.cpp
    noise.cpp
    observations.cpp
    statistics.cpp
  PUBLIC pm_core
  PRIVATE Eigen3::Eigen Boost::headers)
