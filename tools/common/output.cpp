#include "common/output.hpp"

#include "api/output_file.hpp"

#include <iostream>

namespace pm {

void write_output(const std::string& file, const std::function<void(std::ostream&)>& write) {
  if (file.empty() || file == "-")
    write(std::cout);
  else
    write_file(file, write);
}

} // namespace pm
