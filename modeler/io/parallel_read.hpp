#pragma once

#include "io/read_experiment.hpp"

#include <algorithm>

namespace pm::io {

/// Calls `work` for each index below `count`, on all cores. If some throw, the exception of the
/// lowest index is thrown, so that messages do not depend on timing.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work);

/// Parses files in parallel and hands the results to `use` in order, holding only a few at once.
template <typename Parse, typename Use>
void parallel_read(std::size_t count, const ReadOptions& options, Parse parse, Use use) {
  const std::size_t batch_size = std::clamp<std::size_t>(count / 50, 16, 256);
  for (std::size_t first = 0; first < count; first += batch_size) {
    std::vector<decltype(parse(first))> batch(std::min(batch_size, count - first));
    for_each_index(batch.size(), [&](std::size_t i) { batch[i] = parse(first + i); });
    for (std::size_t i = 0; i < batch.size(); ++i)
      use(first + i, batch[i]);
    if (options.progress)
      options.progress(first + batch.size(), count);
  }
}

} // namespace pm::io
