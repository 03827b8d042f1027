#include "api/output_file.hpp"

#include "core/input_error.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace pm {

namespace fs = std::filesystem;

void write_file(const std::string& file, const std::function<void(std::ostream&)>& write) {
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
