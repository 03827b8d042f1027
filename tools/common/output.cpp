#include "common/output.hpp"

#include "core/input_error.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <unistd.h>

namespace pm {

namespace fs = std::filesystem;

void print_warnings(const std::vector<std::string>& warnings, std::size_t first) {
  for (std::size_t i = first; i < warnings.size(); ++i)
    std::cerr << "pm-model: warning: " << warnings[i] << '\n';
}

void write_output(const std::string& file, const std::function<void(std::ostream&)>& write) {
  if (file.empty() || file == "-") {
    write(std::cout);
    return;
  }
  std::error_code error;
  // Renaming over a device, a pipe or a link would replace it.
  const fs::file_status status = fs::symlink_status(file, error);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  const std::string draft = in_place ? file : file + ".tmp" + std::to_string(getpid());
  try {
    std::ofstream out(draft, std::ios::binary);
    if (out)
      write(out);
    out.close();
    if (!out || (!in_place && std::rename(draft.c_str(), file.c_str()) != 0))
      throw InputError(file, std::string("cannot be written: ") + std::strerror(errno));
  } catch (...) {
    if (!in_place)
      fs::remove(draft, error);
    throw;
  }
}

} // namespace pm
