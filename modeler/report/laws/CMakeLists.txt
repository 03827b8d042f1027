pm_add_modeler_library(law_report
  SOURCES
    doubts.cpp
    laws_json.cpp
    machine_section.cpp
    plan_section.cpp
    regimes_section.cpp
    roofline_section.cpp
    section_text.cpp
    speedup_section.cpp
    whole_program_section.cpp
  PUBLIC pm_laws pm_report
  PRIVATE nlohmann_json::nlohmann_json)
# A few pages of text are no work to print, and optimising this doubles the time to compile it.
target_compile_options(pm_law_report PRIVATE -O0)
