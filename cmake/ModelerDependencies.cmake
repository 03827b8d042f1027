# Libraries that the modeler and the programs share.

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(TBB REQUIRED)
find_package(Boost 1.74 REQUIRED)
if(PM_BUILD_PROGRAMS)
  find_package(CLI11 2 REQUIRED)
endif()
