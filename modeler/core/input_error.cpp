#include "core/input_error.hpp"

namespace pm {

InputError::InputError(const std::string& cause) : std::runtime_error(cause) {}

InputError::InputError(const std::string& file, const std::string& cause)
    : InputError(file + ": " + cause) {}

InputError::InputError(const std::string& file, std::size_t line, const std::string& cause)
    : InputError(line == 0 ? file : file + ":" + std::to_string(line), cause) {}

} // namespace pm
