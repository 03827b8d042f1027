cmake_minimum_required(VERSION 3.17)
project(Example C)

add_executable(app ../../../run/Inputs/driver.c ../../../run/Inputs/kernel.c)
if(USE_PACKAGE)
  find_package(PriorModel REQUIRED)
  pm_instrument(app FILTER "${FILTER}")
endif()
