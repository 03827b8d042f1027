pm_add_modeler_library(dnn
  SOURCES
    dnn.cpp
    factor_classifier.cpp
    perceptron.cpp
  PUBLIC pm_time Eigen3::Eigen)

# Unoptimised Eigen would train for minutes.
target_compile_options(pm_dnn PRIVATE -O2)
