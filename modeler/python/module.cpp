// The extension priormodel._core: the C++ API as it is. The package around it makes it Pythonic.

#include <priormodel/priormodel.hpp>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

namespace py = pybind11;
using namespace priormodel;

PYBIND11_MODULE(_core, module) {
  // Lets other Python threads run meanwhile.
  const py::call_guard<py::gil_scoped_release> unlocked;

  py::register_exception<Error>(module, "Error", PyExc_ValueError).attr("__module__") =
      "priormodel";

  py::class_<Prediction>(module, "Prediction")
      .def_readonly("value", &Prediction::value)
      .def_readonly("low", &Prediction::low)
      .def_readonly("high", &Prediction::high)
      .def_readonly("cannot_tell", &Prediction::cannot_tell)
      .def_readonly("notes", &Prediction::notes);
  py::class_<Table>(module, "Table")
      .def_readonly("columns", &Table::columns)
      .def_readonly("rows", &Table::rows)
      .def_readonly("notes", &Table::notes);
  py::class_<Validation>(module, "Validation")
      .def_readonly("totals", &Validation::totals)
      .def_readonly("call_paths", &Validation::call_paths);
  py::class_<Input>(module, "Input")
      .def_static("paths", &Input::paths)
      .def_static("text", &Input::text);
  py::class_<Model>(module, "Model")
      .def("name", &Model::name)
      .def("metric", &Model::metric)
      .def("formula", &Model::formula)
      .def("predict", &Model::predict, unlocked)
      .def("measurements", &Model::measurements, unlocked);
  py::class_<Models>(module, "Models")
      .def("parameters", &Models::parameters)
      .def("points", &Models::points)
      .def("cost_metric", &Models::cost_metric)
      .def("warnings", &Models::warnings)
      .def("predict", &Models::predict, unlocked)
      .def("model", &Models::model, unlocked)
      .def("formulas", &Models::formulas, unlocked)
      .def("bottlenecks", &Models::bottlenecks, unlocked)
      .def("plan", &Models::plan, unlocked)
      .def("advise", &Models::advise, unlocked)
      .def("validate", &Models::validate, unlocked)
      .def("save", &Models::save, unlocked);

  module.def("version", &version);
  module.def("fit", &fit, unlocked);
  module.def("load", &load, unlocked);
  module.def("read", &priormodel::read, unlocked);
  module.def("validate", &validate, unlocked);
}
