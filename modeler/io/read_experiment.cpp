#include "io/read_experiment.hpp"

#include "io/readers.hpp"

namespace pm {

Experiment read_experiment(const std::filesystem::path& path, const ReadOptions& /*options*/) {
  io::InputFile file(path);
  return io::read_json_lines(file);
}

Experiment parse_experiment(const std::string& name, std::string contents,
                            const ReadOptions& /*options*/) {
  io::InputFile file(name, std::move(contents));
  return io::read_json_lines(file);
}

} // namespace pm
