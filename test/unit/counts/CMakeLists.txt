pm_add_unit_test(counts
  SOURCES exact_test.cpp small_runs_test.cpp
  LIBRARIES pm_pipeline)
