pm_add_unit_test(queries
  SOURCES advice_test.cpp answers_test.cpp footprint_test.cpp growth_check_test.cpp validation_test.cpp
  LIBRARIES pm_queries)
