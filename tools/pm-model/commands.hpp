#pragma once

#include <CLI/App.hpp>

namespace pm {

/// Thrown by a command whose check failed, once it has said so: the exit status is 1.
struct CheckFailed : std::exception {};

// Each adds one subcommand, whose callback does the work.
void add_fit_command(CLI::App& app);
void add_validate_command(CLI::App& app);
void add_check_command(CLI::App& app);
void add_compare_command(CLI::App& app);
void add_advise_command(CLI::App& app);
void add_dear_loops_command(CLI::App& app);
void add_explain_command(CLI::App& app);
void add_export_command(CLI::App& app);
void add_filter_command(CLI::App& app);
void add_join_command(CLI::App& app);
void add_report_command(CLI::App& app);
void add_plan_command(CLI::App& app);
void add_amdahl_command(CLI::App& app);
void add_roofline_command(CLI::App& app);
void add_loggp_command(CLI::App& app);

/// An option that takes one of the given words.
template <typename Value>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Value& value,
                        const std::vector<std::pair<std::string, Value>>& choices,
                        const std::string& description) {
  std::vector<std::string> words;
  for (const auto& [word, choice] : choices)
    words.push_back(word);
  return command
      .add_option_function<std::string>(
          name,
          [&value, choices](const std::string& given) {
            for (const auto& [word, choice] : choices)
              if (word == given)
                value = choice;
          },
          description)
      ->transform(CLI::IsMember(words, CLI::ignore_case))
      ->type_name("");
}

} // namespace pm
