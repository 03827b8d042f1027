#include "../unit/io/reader_contract.hpp"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (!pm::test::keeps_reader_contract(std::string(data, data + size)))
    std::abort();
  return 0;
}
