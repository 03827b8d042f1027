pm_add_unit_test(dnn
  SOURCES dnn_test.cpp
  LIBRARIES pm_dnn pm_pipeline)
