pm_add_unit_test(time
  SOURCES prior_test.cpp
  LIBRARIES pm_pipeline)
