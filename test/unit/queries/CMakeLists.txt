pm_add_unit_test(queries
  SOURCES advice_test.cpp answers_test.cpp footprint_test.cpp grouping_test.cpp growth_check_test.cpp
    plan_test.cpp trust_test.cpp validation_test.cpp
  LIBRARIES pm_queries)
