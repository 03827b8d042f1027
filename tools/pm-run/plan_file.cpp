#include "plan_file.hpp"

#include "core/input_error.hpp"
#include "values.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

namespace pm::run {
namespace {

constexpr std::size_t max_plan_bytes = 16 << 20;

/// Calls `visit(key, member)` for every key, so that reading and writing cannot drift apart.
template <typename AnyPlan, typename Visit>
void for_each_key(AnyPlan& plan, const Visit& visit) {
  visit("command", plan.command);
  visit("parameters", plan.parameters);
  visit("points", plan.points);
  visit("derived", plan.derived);
  visit("environment", plan.environment);
  visit("stdin", plan.standard_input);
  visit("inputs", plan.inputs);
  visit("design", plan.design);
  visit("where", plan.where);
  visit("ranks", plan.ranks);
  visit("threads", plan.threads);
  visit("repetitions", plan.repetitions);
  visit("seed", plan.seed);
  visit("time_limit", plan.time_limit);
  visit("probes", plan.probes);
  visit("probe_time", plan.probe_time);
  visit("probe_after", plan.probe_after);
  visit("launcher", plan.launcher);
  visit("launcher_program", plan.launcher_program);
  visit("launcher_args", plan.launcher_args);
  visit("sbatch_args", plan.sbatch_args);
  visit("model_args", plan.model_args);
  visit("build", plan.build);
  visit("pilot", plan.pilot);
  visit("mix", plan.mix);
  visit("directory", plan.directory);
  visit("output", plan.output);
}

template <typename Node>
const Node& expect(const Node* node, const char* what) {
  if (node == nullptr)
    throw InputError(std::string("expected ") + what);
  return *node;
}

double number_of(const toml::node& node) {
  const double value = node.is_number() ? node.value_or<double>(NAN) : NAN;
  if (!std::isfinite(value))
    throw InputError("expected a finite number");
  return value;
}

void read(const toml::node& node, bool& value) {
  value = expect(node.as_boolean(), "true or false").get();
}

void read(const toml::node& node, std::int64_t& value) {
  value = expect(node.as_integer(), "a whole number").get();
}

void read(const toml::node& node, std::string& value) {
  value = node.is_number() ? format_number(number_of(node))
                           : expect(node.as_string(), "a string").get();
  if (value.find('\0') != std::string::npos)
    throw InputError("a string cannot hold the character U+0000");
}

/// The only keys that hold a real number are durations.
void read(const toml::node& node, double& seconds) {
  std::string text;
  read(node, text);
  seconds = parse_duration(text);
}

void read(const toml::node& node, Words& words) {
  words.clear();
  if (const auto* text = node.as_string())
    words = split_words(text->get());
  else
    for (const toml::node& word : expect(node.as_array(), "a list of strings"))
      read(word, words.emplace_back());
}

void read(const toml::node& node, std::vector<double>& values) {
  values.clear();
  if (const auto* text = node.as_string())
    values = parse_list(text->get());
  else if (const auto* list = node.as_array())
    std::transform(list->begin(), list->end(), std::back_inserter(values), number_of);
  else
    values = {number_of(node)};
}

void read(const toml::node& node, std::vector<Values>& points) {
  points.clear();
  for (const toml::node& entry : expect(node.as_array(), "a list of tables")) {
    Values& point = points.emplace_back();
    for (const auto& [name, value] : expect(entry.as_table(), "a table such as {p = 4, n = 100}"))
      point[std::string(name.str())] = number_of(value);
  }
}

/// A fault inside a table, with the line of its entry.
struct EntryError : InputError {
  EntryError(const std::string& cause, std::size_t line) : InputError(cause), line(line) {}
  std::size_t line;
};

template <typename Value>
void read(const toml::node& node, std::map<std::string, Value>& table) {
  for (const auto& [key, value] : expect(node.as_table(), "a table")) {
    const std::string name(key.str());
    try {
      read(value, table[name]);
    } catch (const InputError& error) {
      throw EntryError(name + ": " + error.what(), value.source().begin.line);
    }
  }
}

void read_key(Plan& plan, const std::string& key, const toml::node& node) {
  Words known;
  for_each_key(plan, [&](const char* name, auto& member) {
    if (key == name)
      read(node, member);
    known.emplace_back(name);
  });
  if (std::find(known.begin(), known.end(), key) == known.end())
    throw InputError(fmt::format("unknown key; the keys are version, {}", fmt::join(known, ", ")));
}

void check_version(const toml::table& table, const std::string& file) {
  const toml::node* version = table.get("version");
  if (version != nullptr && version->value_or<std::int64_t>(0) != plan_version)
    throw InputError(
        file, version->source().begin.line,
        fmt::format("unknown plan version; this pm-run reads version = {}", plan_version));
}

template <typename Value>
Value to_toml(const Value& value) {
  return value;
}
template <typename Value>
toml::table to_toml(const std::map<std::string, Value>& entries);

template <typename Value>
toml::array to_toml(const std::vector<Value>& values) {
  toml::array array;
  for (const Value& value : values)
    array.push_back(to_toml(value));
  return array;
}

template <typename Value>
toml::table to_toml(const std::map<std::string, Value>& entries) {
  toml::table table;
  for (const auto& [name, value] : entries)
    table.insert(name, to_toml(value));
  return table;
}

} // namespace

void apply_plan_text(Plan& plan, const std::string& text, const std::string& file) {
  toml::table table;
  try {
    table = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(file, error.source().begin.line, std::string(error.description()));
  }
  check_version(table, file);
  for (const auto& [name, node] : table) {
    const std::string key(name.str());
    try {
      if (key != "version")
        read_key(plan, key, node);
    } catch (const EntryError& error) {
      throw InputError(file, error.line, key + "." + error.what());
    } catch (const InputError& error) {
      throw InputError(file, node.source().begin.line, key + ": " + error.what());
    }
  }
  if (table.contains("points") && !table.contains("parameters") && !table.contains("design"))
    plan.design = "points";
}

void apply_plan_file(Plan& plan, const std::string& file) {
  std::ifstream stream;
  if (file != "-") {
    stream.open(file, std::ios::binary);
    if (!stream || std::filesystem::is_directory(file))
      throw InputError(file, "cannot be read as a plan; a command belongs after --");
  }
  std::istream& in = file == "-" ? std::cin : stream;
  const std::string name = file == "-" ? "standard input" : file;
  std::string text(max_plan_bytes + 1, '\0');
  in.read(text.data(), static_cast<std::streamsize>(text.size()));
  text.resize(static_cast<std::size_t>(in.gcount()));
  if (text.size() > max_plan_bytes)
    throw InputError(name, "a plan may have at most 16 MiB");
  if (text.find('\0') != std::string::npos)
    throw InputError(name, "is not UTF-8 text; a command belongs after --");
  // An empty pipe must not mean "run the whole plan": its writer has probably failed.
  if (text.find_first_not_of(" \t\r\n") == std::string::npos)
    throw InputError(name, "the plan is empty");
  apply_plan_text(plan, text, name);
}

std::string plan_text(const Plan& plan) {
  toml::table table;
  table.insert("version", plan_version);
  for_each_key(plan,
               [&](const char* key, const auto& member) { table.insert(key, to_toml(member)); });
  std::ostringstream text;
  text << table << '\n';
  return text.str();
}

} // namespace pm::run
