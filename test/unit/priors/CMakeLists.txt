pm_add_unit_test(priors
  SOURCES prior_test.cpp small_runs_test.cpp
  LIBRARIES pm_analysis)
