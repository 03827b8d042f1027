// From inputs to models, and to files and back.

#include "api/output_file.hpp"
#include "api/public/source.hpp"

#include <ostream>

namespace priormodel {

Input::Input(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
Input::Input(const std::filesystem::path& path) : Input(paths({path})) {}
Input::Input(const std::string& path) : Input(std::filesystem::path(path)) {}
Input::Input(const char* path) : Input(std::filesystem::path(path)) {}
Input::Input(const Models& models)
    : Input(Access::make<Input>({Access::data(models).origin.input, {}, {}, models})) {}

Input Input::paths(std::vector<std::filesystem::path> paths) {
  if (paths.empty())
    throw Error("the input is empty");
  std::string name = paths.front().string();
  return Access::make<Input>({std::move(name), std::move(paths)});
}

Input Input::text(std::string contents, std::string name) {
  return Access::make<Input>({std::move(name), {}, std::move(contents)});
}

Models fit(const Input& input, const Options& options) {
  return quiet_answer(input, options, {}, [](const Source& source, const Query&, const auto&) {
    return source.models();
  });
}

Models load(const std::filesystem::path& file) {
  return guarded([&] {
    std::optional<pm::SavedModels> saved = pm::load_saved(file);
    std::error_code missing;
    if (!saved)
      throw pm::InputError(file.string(), std::filesystem::exists(file, missing)
                                              ? "this is no file of saved models; measurements "
                                                "have to be fitted"
                                              : "there is no such file");
    return Access::make<Models>({*std::move(saved)});
  });
}

void Models::save(const std::filesystem::path& file) const {
  documents::Document{pm::saved_text(data_->models, data_->origin)}.write(file);
}

void documents::Document::write(const std::filesystem::path& file) const {
  guarded([&] { pm::write_file(file.string(), [&](std::ostream& out) { out << text; }); });
}

} // namespace priormodel
