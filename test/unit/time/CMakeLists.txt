pm_add_unit_test(time
  SOURCES communication_prior_test.cpp cluster_test.cpp cost_kinds_test.cpp prior_test.cpp
  LIBRARIES pm_pipeline)
