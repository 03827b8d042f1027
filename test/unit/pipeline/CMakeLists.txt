find_package(rapidcheck REQUIRED)

pm_add_unit_test(pipeline
  SOURCES property_test.cpp
  LIBRARIES pm_pipeline rapidcheck TBB::tbb)
