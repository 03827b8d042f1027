pm_add_unit_test(time
  SOURCES cost_kinds_test.cpp prior_test.cpp
  LIBRARIES pm_pipeline)
