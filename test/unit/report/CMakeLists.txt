pm_add_unit_test(report
  SOURCES bounds_text_test.cpp
  LIBRARIES pm_law_report)
