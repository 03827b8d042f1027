pm_add_unit_test(numerics
  SOURCES cost_fit_test.cpp
  LIBRARIES pm_pipeline)
