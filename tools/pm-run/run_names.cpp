#include "run_names.hpp"

#include "hash.hpp"
#include "process.hpp"
#include "programs.hpp"
#include "values.hpp"

#include <fmt/format.h>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view simulated_prefix = "smpi-";
constexpr std::size_t max_label_length = 160;

/// The recipe in a run's name, or nothing if pm-run did not give that name.
std::string recipe_in(const std::string& name) {
  const std::string repetition = fs::path(name).extension();
  const std::string recipe = fs::path(name).stem().extension();
  const std::size_t digits =
      recipe.find(simulated_prefix) == 1 ? 1 + simulated_prefix.size() : std::size_t{1};
  const bool ours = repetition.rfind(".r", 0) == 0 && recipe.size() == digits + 8 &&
                    recipe.find_first_not_of("0123456789abcdef", digits) == std::string::npos;
  return ours ? recipe.substr(1) : "";
}

} // namespace

RunNames::RunNames(const Plan& plan) {
  Hash hash;
  for (const std::string& word : plan.command)
    hash.add_word(word);
  for (const auto* table : {&plan.derived, &plan.environment})
    for (const auto& [name, text] : *table) {
      hash.add_word(name);
      hash.add_word(text);
    }
  hash.add_word(plan.ranks);
  // What later releases added counts only where it is used, so that older folders resume.
  if (!plan.threads.empty())
    hash.add_word(plan.threads);
  if (!plan.standard_input.empty())
    hash.add_file(plan.standard_input);
  for (const auto& [name, file] : plan.inputs) {
    hash.add_word(name);
    hash.add_file(file);
  }
  // The program may follow a wrapper such as numactl.
  for (const std::string& word : plan.command)
    if (&word == &plan.command.front() || word.find('/') != std::string::npos)
      hash.add_file(find_program(word));
  kind_ = plan.launcher == "smpi" ? simulated_prefix : "";
  recipe_ = recipe_with_programs(Folder(plan.output), hash.text());
  probe_mark_ = fmt::format(".probe-{}s{}", format_seconds(plan.probe_time),
                            plan.probe_after.empty() ? "" : "-" + short_hash(plan.probe_after));
}

std::string RunNames::of(const Run& run) const {
  std::string label = format_values(run.point);
  if (label.size() > max_label_length)
    label = label.substr(0, max_label_length) + "-" + short_hash(label);
  return fmt::format("{}{}.{}{}.r{}", label, run.probe ? probe_mark_ : "", kind_, recipe_,
                     run.repetition);
}

bool RunNames::conflicts_with(const std::string& name) const {
  const std::string recipe = recipe_in(name);
  return recipe.size() == kind_.size() + recipe_.size() && recipe != kind_ + recipe_;
}

} // namespace pm::run
