#pragma once

#include "pipeline/model_sum.hpp"

namespace pm {

enum class GroupBy : std::uint8_t { call_path, function, loop };

/// `callpath`, `function` or `loop`, as scripts know them.
const char* name_of(GroupBy by);

struct Grouping {
  GroupBy by = GroupBy::call_path;
  bool inclusive = false; ///< Whether a group holds all that runs inside it.
};

/// What one call path adds to a group.
struct GroupPart {
  std::size_t call_path = 0;
  /// The counters that belong to the group, each with the share of it that does; "" stands for the
  /// cost of the calls themselves. Empty where the call path is not split into its loops.
  std::map<std::string, Expression> counters;
  /// Of a call path that is not split: below 1 if it is also called from outside the group's loop.
  Expression share = 1;
};

/// A row of an answer. Exclusive groups add up to the whole program. No group holds anything
/// twice, however often a function recurs.
struct Group {
  std::string name;     ///< For scripts: the call path, the function, or `loop at file:line`.
  std::string label;    ///< For people: short, and with `place` unlike any other group's.
  std::string location; ///< `file:line`, where known.
  /// For people: the location without folders. For an MPI call whose own line was not recorded,
  /// the loop or function around it: `in solver.c:41`.
  std::string place;
  std::vector<std::size_t> call_paths; ///< Those that are the function, or hold the loop.
  std::vector<GroupPart> parts;        ///< What is summed; with callees if inclusive.
  bool is_loop = false;
};

/// In the order of the call tree, so by call path the i-th group is the i-th call path. By loop,
/// what a function does outside its loops is a group too, and so is each MPI function. Throws
/// InputError for loops if the input has none.
std::vector<Group> groups_of(const ExperimentModels& models, Grouping grouping = {});

/// Whether any of its call paths still runs as the parameters grow. Predictions leave out the rest.
bool persists(const ExperimentModels& models, const Group& group);

/// The group's model of a metric: its one part's, or else their sum. Call paths that stop running
/// are left out, unless the group has no others.
std::optional<MetricModel> model_of(const ExperimentModels& models, const Group& group,
                                    const std::string& metric);

/// The same for every metric that makes sense for the group.
std::vector<MetricModel> models_of(const ExperimentModels& models, const Group& group,
                                   bool with_counters = false);

/// The share of its call path's metric that a part holds, between 0 and 1.
Expression fraction_of(const ExperimentModels& models, const GroupPart& part,
                       const std::string& metric);

/// A formula for people: with the costs and shares that change with size taken at one point.
Expression with_factors_at(const Expression& model, const Point& at);

} // namespace pm
