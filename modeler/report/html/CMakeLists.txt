find_file(PM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, which the report embeds")

function(pm_read_assets variable)
  set(all "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    string(APPEND all "${text}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

pm_read_assets(page page/report.html)
pm_read_assets(style page/report.css)
pm_read_assets(script
  page/text.js page/models.js page/state.js page/charts.js page/target.js page/ranking.js
  page/tree.js page/model_plot.js page/heat_map.js page/detail.js page/main.js)
pm_read_assets(chart_library "${PM_CHART_JS}")
# A browser's developer tools would try to load the source map.
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" chart_library "${chart_library}")
configure_file(assets.cpp.in assets.cpp @ONLY)

pm_add_modeler_library(html_report
  SOURCES
    html_report.cpp
    report_data.cpp
    "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp"
  PUBLIC pm_queries
  PRIVATE nlohmann_json::nlohmann_json)
