set(sources
    Analysis/Bound.cpp Analysis/CallLists.cpp Analysis/Calls.cpp Analysis/CounterPlan.cpp
    Analysis/Filter.cpp Analysis/LoopPlan.cpp Analysis/Memory.cpp Analysis/Names.cpp
    Analysis/Requirements.cpp Analysis/Selection.cpp Analysis/Shape.cpp Analysis/SsaView.cpp
    Analysis/Promotion.cpp Analysis/Strides.cpp Rewrite/FastPaths.cpp Rewrite/LeafBodies.cpp
    Rewrite/RareCalls.cpp Rewrite/TimedCalls.cpp Rewrite/CounterVectors.cpp
    Analysis/Accessors.cpp Analysis/Bisection.cpp Analysis/MpiFamily.cpp Analysis/Variance.cpp
    Analysis/Conversions.cpp Analysis/PollPlan.cpp
    Analysis/Suspension.cpp Rewrite/EarlyCode.cpp Rewrite/UntiedTasks.cpp
    Rewrite/Accesses.cpp Rewrite/Allocations.cpp Rewrite/Polls.cpp Rewrite/Strips.cpp Rewrite/Waits.cpp
    Rewrite/CallSites.cpp Rewrite/Counters.cpp Rewrite/Exits.cpp Rewrite/Hooks.cpp
    Rewrite/Lookups.cpp Rewrite/Instrument.cpp Rewrite/RuntimeLinker.cpp Rewrite/Structure.cpp
    Analysis/CurrentPath.cpp Rewrite/ClosedForms.cpp Rewrite/Embedding.cpp Rewrite/InlineCost.cpp
    Rewrite/ShortCounts.cpp Host.cpp Options.cpp Plugin.cpp)

add_library(pm_pass_settings INTERFACE)
target_include_directories(pm_pass_settings INTERFACE .)
target_include_directories(pm_pass_settings SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(pm_pass_settings INTERFACE "PM_VERSION=\"${PROJECT_VERSION}\"")
target_compile_options(pm_pass_settings INTERFACE -fno-rtti -fno-exceptions)
target_link_libraries(pm_pass_settings INTERFACE pm_embedded_runtime)

# LLVM's symbols come from the compiler that loads the plugin. Its headers take most of the time to
# compile, so the sources are compiled as one.
add_library(PMPass MODULE ${sources})
target_link_libraries(PMPass PRIVATE pm_pass_settings ${CMAKE_DL_LIBS})
set_target_properties(PMPass PROPERTIES
  PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
install(TARGETS PMPass LIBRARY DESTINATION lib)
# Under this name it survives the installation of a build for another LLVM in the same prefix.
install(FILES $<TARGET_FILE:PMPass> DESTINATION lib RENAME "PMPass-${LLVM_VERSION_MAJOR}.so")

# Never built: it tells editors and clang-tidy how each file is compiled.
add_library(pm_pass_sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(pm_pass_sources PRIVATE pm_pass_settings)
