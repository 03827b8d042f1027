// The extension priormodel._core: the C++ API as it is. The package around it makes it Pythonic.

#include <priormodel/documents.hpp>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

namespace py = pybind11;
using namespace priormodel;

namespace {

// Lets other Python threads run meanwhile.
constexpr py::call_guard<py::gil_scoped_release> unlocked;

/// Python is told afterwards, as the library's threads do not hold its lock.
struct Warnings {
  std::vector<std::string> messages;

  documents::Listener listener() {
    return {[this](const std::string& message) { messages.push_back(message); }};
  }
};

void add_documents(py::module_& module) {
  using documents::Document;
  // The names of files in a text need not be valid UTF-8.
  py::class_<Document>(module, "Document")
      .def("text", [](const Document& document) { return py::bytes(document.text); })
      .def("remark", [](const Document& document) { return py::bytes(document.remark); })
      .def_readonly("passed", &Document::passed)
      .def("write", &Document::write, unlocked);
  const py::class_<documents::Listener> listener(module, "Listener");
  py::class_<Warnings>(module, "Warnings")
      .def(py::init())
      .def_readonly("messages", &Warnings::messages)
      .def("listener", &Warnings::listener, py::keep_alive<0, 1>());

  module.def("listing", &documents::listing, unlocked);
  module.def("report", &documents::report, unlocked);
  module.def("explain", &documents::explain, unlocked);
  module.def("dear_loops", &documents::dear_loops, unlocked);
  module.def("validation", &documents::validate, unlocked);
  module.def("check", &documents::check, unlocked);
  module.def("compare", &documents::compare, unlocked);
  module.def("plan", &documents::plan, unlocked);
  module.def("advise", &documents::advise, unlocked);
  module.def("amdahl", &documents::amdahl, unlocked);
  module.def("roofline", &documents::roofline, unlocked);
  module.def("loggp", &documents::loggp, unlocked);
  module.def("join", &documents::join, unlocked);
  module.def("filter", &documents::filter, unlocked);
  module.def("measurements", &documents::measurements, unlocked);
  module.def("write_profiles", &documents::write_profiles, unlocked);
}

} // namespace

PYBIND11_MODULE(_core, module) {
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
      .def_static("text", &Input::text)
      .def_static("models", [](const Models& models) { return Input(models); });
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
  add_documents(module);
}
