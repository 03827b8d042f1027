# A project of a user's, built against the installed package by test_library.py.
cmake_minimum_required(VERSION 3.17)
project(Consumer CXX)

find_package(PriorModel REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE PriorModel::priormodel)
