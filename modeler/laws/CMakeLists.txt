pm_add_modeler_library(laws
  SOURCES
    communication/communication.cpp
    communication/protocol_ranges.cpp
    communication/traffic.cpp
    readings.cpp
    roofline/roofline.cpp
    roofline/roofs.cpp
    speedup/scaling_law.cpp
    speedup/speedup.cpp
    speedup/study.cpp
    whole_program.cpp
  PUBLIC pm_queries
  PRIVATE TBB::tbb)
