#include "io/series.hpp"

#include <algorithm>
#include <functional>

namespace pm::io {
namespace {

template <typename Combine>
void merge(Series& into, const Series& from, const Combine& combine) {
  Series result;
  for (auto a = into.cbegin(), b = from.cbegin(); a != into.cend() || b != from.cend();) {
    const std::uint32_t point = std::min(a != into.cend() ? a->point : UINT32_MAX,
                                         b != from.cend() ? b->point : UINT32_MAX);
    const auto is_past = [&](const Sample& sample) { return sample.point != point; };
    const std::ptrdiff_t in_a = std::find_if(a, into.cend(), is_past) - a;
    const std::ptrdiff_t in_b = std::find_if(b, from.cend(), is_past) - b;
    for (std::ptrdiff_t k = 0; k < std::max(in_a, in_b); ++k) {
      Sample sample = in_a > 0 ? a[std::min(k, in_a - 1)] : b[k];
      if (in_a > 0 && in_b > 0)
        sample.value = combine(sample.value, b[std::min(k, in_b - 1)].value);
      result.push_back(sample);
    }
    a += in_a;
    b += in_b;
  }
  into = std::move(result);
}

} // namespace

void add_series(Series& into, const Series& from) {
  merge(into, from, std::plus<>());
}

void raise_series(Series& into, const Series& from) {
  merge(into, from, [](double a, double b) { return std::max(a, b); });
}

std::map<std::uint32_t, double> means_of(const Series& series) {
  std::map<std::uint32_t, double> means;
  std::map<std::uint32_t, double> repetitions;
  for (const Sample& sample : series) {
    double& mean = means[sample.point];
    mean += (sample.value - mean) / ++repetitions[sample.point];
  }
  return means;
}

} // namespace pm::io
