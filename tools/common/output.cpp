#include "common/output.hpp"

#include "api/output_file.hpp"

#include <iostream>

namespace pm {

void print_warnings(const std::vector<std::string>& warnings, std::size_t first) {
  for (std::size_t i = first; i < warnings.size(); ++i)
    std::cerr << "pm-model: warning: " << warnings[i] << '\n';
}

void write_output(const std::string& file, const std::function<void(std::ostream&)>& write) {
  if (file.empty() || file == "-")
    write(std::cout);
  else
    write_file(file, write);
}

} // namespace pm
