find_package(rapidcheck REQUIRED)

pm_add_unit_test(analysis
  SOURCES advice_test.cpp answers_test.cpp property_test.cpp
  LIBRARIES pm_analysis rapidcheck TBB::tbb)
